"""The birds that wait their turn."""

from collections.abc import Sequence

import numpy as np

from arena.art.birds import RADII, draw_bird
from world.camera import Picture, PixelBox
from world.scene import Bird

_QUEUE_STEP, _TIGHTEST_STEP = 18, 14


def draw_queue(picture: Picture, queue: Sequence[Bird], sling: PixelBox, empty: Picture, ground: int) -> None:
    """Lines the birds up on the left of the sling, or on its right if there is no room."""
    first = sling.x - 8
    step = -min(_QUEUE_STEP, (first - 7) // max(len(queue) - 1, 1))
    if step > -_TIGHTEST_STEP:
        first, step = sling.x + sling.width + 10, _QUEUE_STEP
    foot = sling.y + sling.height
    for place, bird in enumerate(queue):
        x = first + place * step
        strip = np.s_[:ground, max(x - 3, 0) : max(x + 4, 0), 0]
        solid = np.append((picture[strip] != empty[strip]).any(axis=1), True)
        # A floor has a bird's height of air above it; the one nearest to the sling's foot is taken.
        headroom = np.convolve(solid, np.ones(15, dtype=int))[: len(solid)] == 1
        floors = np.flatnonzero(solid & headroom)
        floor = min(floors.tolist(), key=lambda row: abs(row - foot), default=ground)
        draw_bird(picture, bird, x, floor - RADII[bird] - 1)

"""The birds that wait their turn."""

from collections.abc import Sequence

import numpy as np

from arena.art.birds import RADII, draw_bird
from world.camera import Picture, PixelBox
from world.scene import SLING_SIZE, Bird

# In pixels.
_STEP, _TIGHTEST_STEP = 18, 14
_HEADROOM = 15
# In metres.
_SPACING = 1.2
_DEEPEST_ON_RIGHT = 3.0


def draw_queue(
    picture: Picture, queue: Sequence[Bird], sling: PixelBox, empty: Picture, ground: int, size: int
) -> None:
    """Lines the birds up on the left of the sling, or on its right if there is no room."""
    scale, foot = (sling.width + sling.height) / SLING_SIZE, sling.y + sling.height
    usual, tightest = (max(size * pixels, round(_SPACING * scale)) for pixels in (_STEP, _TIGHTEST_STEP))
    first, lowest = sling.x - 8 * size, ground
    step = -min(usual, (first - 7 * size) // max(len(queue) - 1, 1))
    if step > -tightest:
        first, step, lowest = (
            sling.x + sling.width + 10 * size,
            usual,
            round(foot + _DEEPEST_ON_RIGHT * scale),
        )
    for place, bird in enumerate(queue):
        x = first + place * step
        strip = np.s_[:ground, max(x - 3, 0) : max(x + 4, 0), 0]
        solid = np.append((picture[strip] != empty[strip]).any(axis=1), True)
        # A floor has a bird's height of air above it. With none near the sling, the bird hops in the air.
        headroom = np.convolve(solid, np.ones(size * _HEADROOM, dtype=int))[: len(solid)] == 1
        floors = [row for row in np.flatnonzero(solid & headroom).tolist() if sling.y <= row <= lowest]
        floor = min(floors, key=lambda row: abs(row - foot), default=foot)
        draw_bird(picture, bird, x, floor - size * RADII[bird] - 1, size)

"""Finds the bird on the sling and those that wait their turn."""

from typing import NamedTuple

import numpy as np

from vision.sling import pivot_of, rough_scale
from vision.spotter import BIRDS, chances_at, likely_spots
from vision.tints import Tints
from world.camera import Picture, PixelBox
from world.scene import Bird

RADII = {Bird.RED: 0.5, Bird.YELLOW: 0.55, Bird.BLUE: 0.3, Bird.BLACK: 0.65, Bird.WHITE: 0.75}
"""As drawn, in metres."""

_AROUND_PIVOT = np.mgrid[-1:3, -3:3].reshape(2, -1).T
_FARTHEST_LEFT, _FARTHEST_RIGHT = 30, 14
"""Metres from the sling within which a queue may stand."""
_WIDEST_GAP = 5


class SeenBird(NamedTuple):
    """In pixels."""

    bird: Bird
    x: float
    y: float


def bird_on_sling(picture: Picture, sling: PixelBox) -> SeenBird | None:
    x, y = pivot_of(sling)
    chances = chances_at(picture, _AROUND_PIVOT + np.array((int(x), int(y))))
    surest = np.sort(chances, axis=0)[-3:].mean(axis=0)
    return SeenBird(BIRDS[surest.argmax()], x, y) if surest.max() > 0.5 else None


def waiting_birds(picture: Picture, tints: Tints, sling: PixelBox, ground_y: float) -> list[SeenBird]:
    """In firing order, which is nearest first. They stand on the left of the sling, or else on its right."""
    scale, (x, y) = rough_scale(sling), pivot_of(sling)
    rows = slice(max(int(y - 3 * scale), 0), int(ground_y))
    for left, right in ((x - _FARTHEST_LEFT * scale, x), (x, x + _FARTHEST_RIGHT * scale)):
        birds = _birds_in(picture, tints, rows, slice(max(int(left), 0), int(right)), scale)
        birds = [seen for seen in birds if np.hypot(seen.x - x, seen.y - y) > 0.8 * scale]
        if birds:
            return _one_queue(sorted(birds, key=lambda seen: abs(seen.x - x)), scale)
    return []


def _birds_in(picture: Picture, tints: Tints, rows: slice, columns: slice, scale: float) -> list[SeenBird]:
    spots = likely_spots(tints[rows, columns]) + np.array((columns.start, rows.start))
    chances = chances_at(picture, spots)
    kept = chances.max(axis=1) > 0.1
    spots, chances = spots[kept], chances[kept]
    found: list[SeenBird] = []
    while len(spots) and chances.max() > 0.5:
        best, kind = np.unravel_index(chances.argmax(), chances.shape)
        is_same = np.hypot(*(spots - spots[best]).T) < max(4.4, 1.2 * RADII[BIRDS[kind]] * scale)
        if chances[is_same, kind].sum() > 1.2:
            x, y = np.average(spots[is_same], axis=0, weights=chances[is_same, kind]).tolist()
            found.append(SeenBird(BIRDS[kind], x, y))
        spots, chances = spots[~is_same], chances[~is_same]
    return found


def _one_queue(birds: list[SeenBird], scale: float) -> list[SeenBird]:
    """Leaves out spent birds that lie beyond a gap."""
    gaps = np.abs(np.diff([seen.x for seen in birds])) > _WIDEST_GAP * scale
    return birds[: 1 + int(np.append(gaps, True).argmax())]

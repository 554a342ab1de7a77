"""Finds the bird on the sling and those that wait their turn."""

import math
from typing import NamedTuple

import numpy as np

from vision.colour_classes import ClassMap
from vision.sling import is_lossless, pivot_of, rough_scale
from vision.spotter import BIRDS, chances_at, likely_spots, spread
from world.camera import Picture, PixelBox
from world.scene import Bird

RADII = {Bird.RED: 0.5, Bird.YELLOW: 0.55, Bird.BLUE: 0.3, Bird.BLACK: 0.65, Bird.WHITE: 0.75}
"""As drawn, in metres."""

_AROUND_PIVOT = np.mgrid[-1:3, -3:3].reshape(2, -1).T
_FARTHEST_LEFT, _FARTHEST_RIGHT = 30, 18
"""Metres from the sling within which a queue may stand."""
_FIRST_ON_RIGHT, _DEEPEST = 10, 4.5
_WIDEST_GAP = 5
_PLUMAGE = {
    Bird.RED: (204, 8, 44),
    Bird.YELLOW: (240, 216, 40),
    Bird.BLUE: (92, 160, 186),
    Bird.BLACK: (8, 8, 8),
    Bird.WHITE: (236, 233, 203),
}
_NEIGHBOURS = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
_SURE = 0.5
_MOST_SPOTS = 4000


class SeenBird(NamedTuple):
    """In pixels."""

    bird: Bird
    x: float
    y: float


def bird_on_sling(picture: Picture, sling: PixelBox) -> SeenBird | None:
    scale, (x, y) = rough_scale(sling), pivot_of(sling)
    chances = chances_at(picture, spread(_AROUND_PIVOT, scale) + np.array((int(x), int(y))), scale)
    surest = np.sort(chances, axis=0)[-3:].mean(axis=0)
    seen = SeenBird(BIRDS[surest.argmax()], x, y)
    is_there = surest.max() > _SURE and (_has_plumage(picture, seen) or not is_lossless(picture, sling))
    return seen if is_there else None


def waiting_birds(picture: Picture, classes: ClassMap, sling: PixelBox, ground_y: float) -> list[SeenBird]:
    """In firing order, which is nearest first. They stand on the left of the sling, or else on its right."""
    scale, (x, y) = rough_scale(sling), pivot_of(sling)
    top, foot = max(int(y - 3 * scale), 0), sling.y + sling.height
    left = np.s_[top : int(ground_y), max(int(x - _FARTHEST_LEFT * scale), 0) : int(x)]
    birds = [seen for seen in birds_in(picture, classes, *left, scale) if _is_off_sling(seen, sling)]
    if is_lossless(picture, sling):
        birds = [seen for seen in birds if _has_plumage(picture, seen)]
    if birds:
        return _one_queue(sorted(birds, key=lambda seen: -seen.x), scale)
    # Props and spent birds lie on this side too, so the rules are stricter.
    right = np.s_[
        top : int(min(ground_y, foot + _DEEPEST * scale)), int(x) : int(x + _FARTHEST_RIGHT * scale)
    ]
    birds = birds_in(picture, classes, *right, scale)
    birds = [seen for seen in birds if _is_off_sling(seen, sling) and _has_plumage(picture, seen)]
    birds.sort(key=lambda seen: seen.x)
    return _one_queue(birds, scale) if birds and birds[0].x - x < _FIRST_ON_RIGHT * scale else []


def _is_off_sling(seen: SeenBird, sling: PixelBox) -> bool:
    return math.dist((seen.x, seen.y), pivot_of(sling)) > 0.8 * rough_scale(sling)


def _has_plumage(picture: Picture, seen: SeenBird) -> bool:
    x, y = round(seen.x), round(seen.y)
    near = picture[max(y - 5, 0) : y + 6, max(x - 5, 0) : x + 6]
    # Ice and the sky come close to blue, whereas the others need room for a coarse palette.
    return bool(
        (abs(near - np.array(_PLUMAGE[seen.bird])).max(axis=2) < (30 if seen.bird is Bird.BLUE else 70)).sum()
        >= 3
    )


def birds_in(
    picture: Picture, classes: ClassMap, rows: slice, columns: slice, scale: float
) -> list[SeenBird]:
    spots = likely_spots(classes[rows, columns])[:_MOST_SPOTS] + np.array((columns.start, rows.start))
    spots = spots[chances_at(picture, spots, scale).max(axis=1) > 0.3]
    # A bird is seen from every pixel near its centre, and a look-alike from one or two.
    around = chances_at(picture, (spots[:, None] + _NEIGHBOURS).reshape(-1, 2), scale)
    chances = around.reshape(len(spots), len(_NEIGHBOURS), len(BIRDS)).mean(axis=1)
    radii = scale * np.array([RADII[bird] for bird in BIRDS])[chances.argmax(axis=1)]
    sureness = chances.max(axis=1)
    found = []
    while sureness.max(initial=0) > _SURE:
        best = sureness.argmax()
        near = np.hypot(*(spots - spots[best]).T) < 0.8 * radii[best] + 1
        x, y = np.average(spots[near], axis=0, weights=sureness[near]).tolist()
        found.append(SeenBird(BIRDS[chances[best].argmax()], x, y))
        sureness[near | (np.hypot(*(spots - (x, y)).T) < 0.75 * (radii + radii[best]))] = 0
    return found


def _one_queue(birds: list[SeenBird], scale: float) -> list[SeenBird]:
    """Leaves out spent birds that lie beyond a gap."""
    gaps = np.abs(np.diff([seen.x for seen in birds])) > _WIDEST_GAP * scale
    return birds[: 1 + int(np.append(gaps, True).argmax())]

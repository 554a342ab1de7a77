"""The quick look, for polling while a shot plays out."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from vision.birds import bird_on_sling, waiting_birds
from vision.page import read_page
from vision.pigs import Snout, find_snouts
from vision.sling import rough_scale
from vision.tints import Mask, Tint, Tints, mask_of
from vision.view import View, view_of
from world.camera import Picture
from world.scene import Page

_USUAL_SCALE = 10.5
_LEAST_CHANGE = 30
_FEWEST_MOVED_PIXELS = 10
_PIG_WOBBLE = 2.0
"""Pixels that a snout shifts when its pig blinks or laughs."""
_BUTTONS, _SCORE_PANELS, _SOIL = np.s_[:62, :195], np.s_[:90, 625:], np.s_[386:430, 60:]


class _Snapshot(NamedTuple):
    picture: Picture
    view: View
    snouts: list[Snout]


@dataclass(frozen=True, slots=True)
class Glance:
    page: Page
    score: int | None = None
    """The running score, or the final one on the won page."""
    pigs: int = 0
    loaded: bool = False
    """Whether a bird sits on the sling."""
    problem: str | None = None
    """Why the count of pigs cannot be trusted."""
    snapshot: _Snapshot | None = field(default=None, repr=False, compare=False)
    """What `is_still` compares."""


def glance(picture: Picture) -> Glance:
    page, score = read_page(picture)
    if page is not Page.PLAYING:
        return Glance(page, score)
    view = view_of(picture)
    snouts = find_snouts(view.tints, rough_scale(view.sling) if view.sling else _USUAL_SCALE)
    loaded = view.sling is not None and bird_on_sling(picture, view.sling) is not None
    return Glance(page, score, len(snouts), loaded, view.problem, _Snapshot(picture.copy(), view, snouts))


def is_still(before: Glance, after: Glance) -> bool:
    """Whether nothing that matters moved between two pictures taken 0.3 to 0.5 s apart.

    A bird that is out of the picture in both cannot be seen to move.
    """
    if before != after:
        return False
    if before.snapshot is None or after.snapshot is None:
        return True
    return _pigs_stayed(before.snapshot, after.snapshot) and not _things_moved(
        before.snapshot, after.snapshot
    )


def _pigs_stayed(before: _Snapshot, after: _Snapshot) -> bool:
    return all(
        any(math.hypot(old.x - new.x, old.y - new.y) <= _PIG_WOBBLE for new in after.snouts)
        for old in before.snouts
    )


def _things_moved(before: _Snapshot, after: _Snapshot) -> bool:
    moved = _changes(before.picture, after.picture)
    moved[_BUTTONS] = moved[_SCORE_PANELS] = 0
    for snout in after.snouts:
        cv2.circle(moved, (round(snout.x), round(snout.y)), round(1.3 * snout.length + 2), 0, cv2.FILLED)
    if sling := after.view.sling:
        moved[:, : sling.x + sling.width + 8] = 0
    if cv2.countNonZero(moved) < _FEWEST_MOVED_PIXELS:
        return False
    moved[(_pop_ups(before.view.tints) | _pop_ups(after.view.tints)) > 0] = 0
    for x in _hopping_columns(before, after):
        moved[:, max(x - 13, 0) : x + 14] = 0
    return cv2.countNonZero(moved) >= _FEWEST_MOVED_PIXELS


def _changes(before: Picture, after: Picture) -> Mask:
    if np.array_equal(before[_SOIL], after[_SOIL]):
        return _large(cv2.absdiff(before, after))
    # The camera creeps to rest for seconds after a shot, so a shift of a pixel and thin flicker are forgiven.
    changes = _large(cv2.max(_excess(before, after), _excess(after, before)))
    return np.asarray(cv2.erode(changes, np.ones((2, 2), np.uint8)), dtype=np.uint8)


def _large(difference: cv2.typing.MatLike) -> Mask:
    return np.equal(cv2.inRange(difference, np.zeros(3, int), np.full(3, _LEAST_CHANGE)), 0).view(np.uint8)


def _excess(picture: Picture, other: Picture) -> cv2.typing.MatLike:
    """How far each pixel lies outside the range of the three nearest in its row of the other picture."""
    row = np.ones((1, 3), np.uint8)
    return cv2.max(
        cv2.subtract(picture, cv2.dilate(other, row)), cv2.subtract(cv2.erode(other, row), picture)
    )


def _pop_ups(tints: Tints) -> Mask:
    """Pixels that may belong to floating points: white or green figures, and their outlines."""
    white = cv2.dilate(mask_of(tints, Tint.WHITE), np.ones((5, 5), np.uint8))
    green = cv2.dilate(mask_of(tints, Tint.PIG), np.ones((7, 7), np.uint8))
    return np.asarray(cv2.bitwise_or(white, green), dtype=np.uint8)


def _hopping_columns(before: _Snapshot, after: _Snapshot) -> list[int]:
    """Where birds wait in both pictures. They hop straight up, whereas a spent bird rolls along."""
    old, new = (
        [seen.x for seen in waiting_birds(picture, view.tints, view.sling, view.ground_y)]
        if view.sling
        else []
        for picture, view, _ in (before, after)
    )
    return [round(x) for x in new if any(abs(x - other) <= 2 for other in old)]

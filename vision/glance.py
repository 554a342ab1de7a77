"""The quick look, for polling while a shot plays out."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from vision.birds import bird_on_sling, waiting_birds
from vision.colour_classes import ClassMap, ColourClass, Mask, mask_of
from vision.page import read_page
from vision.pigs import Snout, find_snouts
from vision.pop_up import find_close_button
from vision.sling import rough_scale
from vision.view import Problem, View, view_of
from world.camera import GROUND_ROW, SCREEN_WIDTH, Picture, PixelBox
from world.scene import Page

_USUAL_SCALE = 10.5
_LEAST_CHANGE = 30
_FEWEST_MOVED_PIXELS = 10
_PIG_WOBBLE = 2.0
"""Pixels that a snout shifts when its pig blinks or laughs."""
STILL_GAP = 0.3
"""The fewest seconds between two pictures in which motion is sure to show."""
CAMERA_CREEP = 1
"""Pixels by which the sling of a camera at rest may differ between two pictures."""
_SAME_SLING = 3
"""Pixels by which its row and size may."""
_BUTTONS, _SCORE_PANELS, _MENU_ARROW = np.s_[:62, :195], np.s_[:90, 625:], np.s_[200:280, 805:]
_ZOOM_BUTTONS = np.s_[370:, :42]
_SOIL_ROWS, _RIGHT_OF_ZOOM_BUTTONS = 44, 60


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
    problem: Problem | None = None
    """Why the count of pigs cannot be trusted."""
    sling: PixelBox | None = field(default=None, compare=False)
    ground_y: float = field(default=GROUND_ROW, compare=False)
    is_cut_off: bool = field(default=False, compare=False)
    """Whether bodies run off the screen."""
    close_button: tuple[int, int] | None = field(default=None, compare=False)
    """Of a pop-up."""
    snapshot: _Snapshot | None = field(default=None, repr=False, compare=False)
    """What `is_still` compares."""


def glance(picture: Picture) -> Glance:
    page, score = read_page(picture)
    if page is not Page.PLAYING:
        return Glance(page, score, close_button=find_close_button(picture) if page is Page.OTHER else None)
    view = view_of(picture)
    snouts = find_snouts(view.classes, rough_scale(view.sling) if view.sling else _USUAL_SCALE)
    loaded = view.sling is not None and bird_on_sling(picture, view.sling) is not None
    button = find_close_button(picture) if view.problem else None
    snapshot = _Snapshot(picture.copy(), view, snouts)
    return Glance(
        page,
        score,
        len(snouts),
        loaded,
        view.problem,
        view.sling,
        view.ground_y,
        view.is_cut_off,
        button,
        snapshot,
    )


def pan_between(before: Glance, after: Glance) -> int | None:
    """By how many pixels the sling has moved to the right; None if it is hidden or the zoom has changed."""
    old, new = before.sling, after.sling
    if old is None or new is None or abs(before.ground_y - after.ground_y) > CAMERA_CREEP:
        return None
    return new.x - old.x if np.abs(np.subtract(old, new)[1:]).max() <= _SAME_SLING else None


def is_same_view(before: Glance, after: Glance) -> bool:
    pan = pan_between(before, after)
    return pan is not None and abs(pan) <= CAMERA_CREEP


def is_still(before: Glance, after: Glance) -> bool:
    """Whether neither the camera nor the level moved between two pictures taken 0.3 to 0.5 s apart."""
    has_sling = before.sling or after.sling
    return (not has_sling or is_same_view(before, after)) and is_level_still(before, after)


def is_level_still(before: Glance, after: Glance) -> bool:
    """Whether nothing that matters moved in the level, though the camera may have panned.

    A bird that is out of the picture in both cannot be seen to move.
    """
    if before != after:
        return False
    if before.snapshot is None or after.snapshot is None:
        return True
    pan = 0 if is_same_view(before, after) else pan_between(before, after) or 0
    old, new = before.snapshot, after.snapshot
    return _pigs_stayed(old, new, pan) and not _things_moved(old, new, pan)


def _pigs_stayed(before: _Snapshot, after: _Snapshot, pan: int) -> bool:
    return all(
        any(math.hypot(old.x + pan - new.x, old.y - new.y) <= _PIG_WOBBLE for new in after.snouts)
        for old in before.snouts
    )


def _things_moved(before: _Snapshot, after: _Snapshot, pan: int) -> bool:
    moved = _changes(np.roll(before.picture, pan, axis=1), after.picture, _has_crept(before, after))
    moved &= _level_area(after.view, 0) & _level_area(before.view, pan)
    if pan:  # the far landscape slides more slowly than the level
        moved &= 1 - mask_of(np.roll(before.view.classes, pan, axis=1) & after.view.classes, ColourClass.SKY)
    for snout in after.snouts:
        cv2.circle(moved, (round(snout.x), round(snout.y)), round(1.3 * snout.length + 2), 0, cv2.FILLED)
    if sling := after.view.sling:
        moved[:, : sling.x + sling.width + 8] = 0
    if cv2.countNonZero(moved) < _FEWEST_MOVED_PIXELS:
        return False
    moved[
        (np.roll(_floating_points(before.view.classes), pan, axis=1) | _floating_points(after.view.classes))
        > 0
    ] = 0
    for x in _hopping_columns(before, after, pan):
        moved[:, max(x - 13, 0) : x + 14] = 0
    return cv2.countNonZero(moved) >= _FEWEST_MOVED_PIXELS


def _level_area(view: View, pan: int) -> Mask:
    """Where a picture shows the level above the ground, once it is moved to the right by `pan`."""
    area = np.zeros(view.classes.shape, np.uint8)
    area[: math.ceil(view.ground_y), max(0, -pan) : min(view.width, SCREEN_WIDTH - pan)] = 1
    area[_BUTTONS] = area[_SCORE_PANELS] = area[_MENU_ARROW] = area[_ZOOM_BUTTONS] = 0
    return np.roll(area, pan, axis=1)


def _has_crept(before: _Snapshot, after: _Snapshot) -> bool:
    top = int(after.view.ground_y) + 2
    soil = np.s_[top : top + _SOIL_ROWS, _RIGHT_OF_ZOOM_BUTTONS:]
    return before.view.sling != after.view.sling or not np.array_equal(
        before.picture[soil], after.picture[soil]
    )


def _changes(before: Picture, after: Picture, has_crept: bool) -> Mask:
    if not has_crept:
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


def _floating_points(classes: ClassMap) -> Mask:
    """Pixels that may belong to floating points: white or green figures, and their outlines."""
    white = cv2.dilate(mask_of(classes, ColourClass.WHITE), np.ones((5, 5), np.uint8))
    green = cv2.dilate(mask_of(classes, ColourClass.PIG), np.ones((7, 7), np.uint8))
    return np.asarray(cv2.bitwise_or(white, green), dtype=np.uint8)


def _hopping_columns(before: _Snapshot, after: _Snapshot, pan: int) -> list[int]:
    """Where birds wait in both pictures. They hop straight up, whereas a spent bird rolls along."""
    old, new = (
        [seen.x for seen in waiting_birds(picture, view.classes, view.sling, view.ground_y)]
        if view.sling
        else []
        for picture, view, _ in (before, after)
    )
    return [round(x) for x in new if any(abs(x - pan - other) <= 2 for other in old)]

"""Whether a playing page shows the whole level, and where its ground and sling are."""

from typing import NamedTuple

import cv2

from vision.sling import find_ground, find_sling, rough_scale
from vision.tints import Tint, Tints, mask_of, tints_of
from world.camera import Picture, PixelBox

_GROUND_Y = 384.5
"""Where the game puts the ground whenever it is fully zoomed out."""
_LARGEST_SCALE = 15.0
_NEAREST_EDGE = 50
_COVER_STEP, _COVER_CELLS = 6, 9


class View(NamedTuple):
    tints: Tints
    ground_y: float
    sling: PixelBox | None
    problem: str | None


def view_of(picture: Picture) -> View:
    tints = tints_of(picture)
    ground_y, sling = find_ground(picture, tints), find_sling(picture, tints)
    return View(tints, ground_y or _GROUND_Y, sling, _problem(tints, ground_y, sling))


def _problem(tints: Tints, ground_y: float | None, sling: PixelBox | None) -> str | None:
    if ground_y is None:
        return "no ground in view: the picture is zoomed in or covered"
    if abs(ground_y - _GROUND_Y) > 3 or (sling and rough_scale(sling) > _LARGEST_SCALE):
        return "the picture is zoomed in"
    foreign = mask_of(tints[90 : int(ground_y) : _COVER_STEP, ::_COVER_STEP], Tint.FOREIGN)
    if cv2.blur(foreign * 255, (_COVER_CELLS, _COVER_CELLS)).max() > 0.85 * 255:
        return "something covers the level"
    if sling is None:
        return "no sling in view: the picture is panned or covered"
    if sling.x < _NEAREST_EDGE:
        return "the picture is panned"
    return None

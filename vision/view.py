"""Whether a playing page shows the whole level, and where its ground and sling are."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.sling import find_ground, find_sling, rough_scale
from vision.tints import Tint, Tints, mask_of, tints_of
from world.camera import GROUND_ROW, Picture, PixelBox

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
    return View(tints, ground_y or GROUND_ROW, sling, _problem(picture, tints, ground_y, sling))


def _problem(picture: Picture, tints: Tints, ground_y: float | None, sling: PixelBox | None) -> str | None:
    if ground_y is None:
        return "no ground in view: the picture is zoomed in or covered"
    if abs(ground_y - GROUND_ROW) > 3 or (sling and rough_scale(sling) > _LARGEST_SCALE):
        return "the picture is zoomed in"
    if _is_covered(picture, tints, ground_y):
        return "something covers the level"
    if sling is None:
        return "no sling in view: the picture is panned or covered"
    if sling.x < _NEAREST_EDGE:
        return "the picture is panned"
    return None


def _is_covered(picture: Picture, tints: Tints, ground_y: float) -> bool:
    """By a large patch in a colour that the game lacks, or in one colour that is not sky or earth."""
    grid = np.s_[90 : int(ground_y) : _COVER_STEP, ::_COVER_STEP]
    colours = np.ascontiguousarray(picture[grid])
    red, green, blue = np.moveaxis(colours, 2, 0)
    is_flat = (
        np.asarray(cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))).max(axis=2) < 4
    )
    is_earth = (red < 100) & (red > green) & (green > blue)
    is_sky = (tints[grid] & Tint.SKY > 0) & (blue > red)
    odd = mask_of(tints[grid], Tint.FOREIGN) | (is_flat & ~is_earth & ~is_sky)
    return bool(cv2.blur(odd * 255, (_COVER_CELLS, _COVER_CELLS)).max() > 0.85 * 255)

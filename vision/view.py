"""Whether a playing page shows a level, and where its ground and sling are."""

from enum import StrEnum
from typing import NamedTuple

import cv2
import numpy as np

from vision.colour_classes import ClassMap, ColourClass, Mask, classify, mask_of
from vision.ground import find_ground
from vision.sling import find_sling, rough_scale
from world.camera import GROUND_ROW, SCREEN_WIDTH, Picture, PixelBox

_LARGEST_SCALE = 28.0
_COVER_STEP, _COVER_CELLS = 6, 9
_COVER_CELL = np.ones((_COVER_STEP + 1,) * 2, np.uint8)
_FAINTEST_SEAM = 20
_MENU_LEFT = 619
_MENU_MARGIN = np.s_[10:470:5, 624:628]
_UPPER_SKY, _MIDDLE = np.s_[64:136:6, 4:616:6], np.s_[200:290:6, 300:540:6]
_EDGE_PIXELS = 3
_GRASS_HEIGHT = 2.2
"""Metres."""


class Problem(StrEnum):
    """Why a playing page gives no scene."""

    POP_UP = "a pop-up covers the level"
    COVERED = "something covers the level"
    NO_GROUND = "no ground in view: the picture is garbled, covered or zoomed far in"
    NO_SLING = "no sling in view: the picture is panned or covered"
    TOO_CLOSE = "the picture is zoomed in too far"


class View(NamedTuple):
    classes: ClassMap
    """Of the whole screen. What the side menu hides has none."""
    ground_y: float
    sling: PixelBox | None
    problem: Problem | None
    width: int
    """How many columns show the level: fewer than the screen has when the side menu is open."""

    @property
    def is_cut_off(self) -> bool:
        """Whether bodies run off the right or the top of the screen, or under the side menu."""
        grass = int(self.ground_y - _GRASS_HEIGHT * rough_scale(self.sling)) if self.sling else 0
        right = self.classes[: int(self.ground_y) - 1, self.width - _EDGE_PIXELS - 1 : self.width - 1]
        is_body = mask_of(right, ColourClass.BODY)
        is_body[grass:] &= 1 - mask_of(right[grass:], ColourClass.GRASS)
        top = mask_of(self.classes[1 : 1 + _EDGE_PIXELS, 200:_MENU_LEFT], ColourClass.BODY)
        return bool(is_body.all(axis=1).sum() + top.all(axis=0).sum() >= _EDGE_PIXELS)


def view_of(picture: Picture) -> View:
    classes = classify(picture)
    width = _MENU_LEFT if _is_menu_open(picture) else SCREEN_WIDTH
    classes[:, width:] = 0
    shown = picture[:, :width], classes[:, :width]
    ground_y = find_ground(*shown)
    sling = find_sling(*shown, ground_y or GROUND_ROW)
    return View(classes, ground_y or GROUND_ROW, sling, _problem(*shown, ground_y, sling), width)


def _is_menu_open(picture: Picture) -> bool:
    """Its pale blue goes all the way down, through the ground."""
    red, _, blue = np.moveaxis(picture[_MENU_MARGIN].astype(np.int16), 2, 0)
    return bool(np.mean((blue > 190) & (blue - red > 45)) > 0.95)


def _problem(
    picture: Picture, classes: ClassMap, ground_y: float | None, sling: PixelBox | None
) -> Problem | None:
    if _is_dimmed(picture):
        return Problem.POP_UP if np.mean(picture[_MIDDLE].max(axis=2) > 150) > 0.5 else Problem.COVERED
    if ground_y is None:
        return Problem.NO_GROUND
    if _is_covered(picture, classes, ground_y):
        return Problem.COVERED
    if sling is None:
        return Problem.NO_SLING
    return Problem.TOO_CLOSE if rough_scale(sling) > _LARGEST_SCALE else None


def _is_dimmed(picture: Picture) -> bool:
    red, green, blue = np.moveaxis(picture[_UPPER_SKY], 2, 0)
    return bool(np.mean((blue > 40) & (blue < 140) & (green > 40) & (blue >= red)) > 0.6)


def _is_covered(picture: Picture, classes: ClassMap, ground_y: float) -> bool:
    """By a large patch in a colour that the game lacks, or in one colour that is not sky or earth."""
    grid = np.s_[90 : max(int(ground_y), 91) : _COVER_STEP, ::_COVER_STEP]
    colours = np.ascontiguousarray(picture[grid])
    red, green, blue = np.moveaxis(colours, 2, 0)
    is_flat = (
        np.asarray(cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))).max(axis=2) < 4
    )
    is_earth = (red < 100) & (red > green) & (green > blue)
    is_sky = (classes[grid] & ColourClass.SKY > 0) & (blue > red)
    is_flat &= ~is_earth & ~is_sky
    foreign = mask_of(classes[grid], ColourClass.FOREIGN)
    if not _has_large_patch(foreign | is_flat):
        return False
    # The grid steps over the thin seams of a wall of plain blocks, so every pixel gets a look.
    edges = cv2.morphologyEx(picture[grid[0].start : grid[0].stop, :, 1], cv2.MORPH_GRADIENT, _COVER_CELL)
    return _has_large_patch(foreign | (is_flat & (edges[::_COVER_STEP, ::_COVER_STEP] < _FAINTEST_SEAM)))


def _has_large_patch(cells: Mask) -> bool:
    return bool(cv2.blur(cells * 255, (_COVER_CELLS, _COVER_CELLS)).max() > 0.85 * 255)

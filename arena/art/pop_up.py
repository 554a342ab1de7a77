"""A pop-up, with its panel and its button where the real game's tutorial has them."""

import math

import cv2
import numpy as np

from arena.art import palette
from arena.art.brush import box, disc
from arena.art.pages import write
from world.camera import Picture
from world.scene import Point

_BUTTON, _BUTTON_RADIUS = (511, 331), 18
_PANEL, _ORANGE = (224, 236, 244), (250, 180, 40)


def draw_pop_up(picture: Picture) -> None:
    picture //= 3
    box(picture, 191, 149, 384, 182, _ORANGE)
    box(picture, 193, 151, 380, 178, _PANEL)
    write(picture, "Pull and let go", (383, 248), 1.0, palette.GROUND)
    disc(picture, *_BUTTON, _BUTTON_RADIUS, palette.WHITE)
    disc(picture, *_BUTTON, _BUTTON_RADIUS - 2, _ORANGE)
    cv2.polylines(picture, [np.array([(-8, 0), (-3, 7), (8, -8)]) + _BUTTON], False, palette.WHITE, 3)


def is_on_button(pixel: Point) -> bool:
    return math.dist(pixel, _BUTTON) <= _BUTTON_RADIUS

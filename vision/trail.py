"""Finds the dots that the last bird left in free flight."""

import cv2
import numpy as np

from vision.sling import pivot_of, rough_scale
from vision.tints import Tint, Tints, mask_of
from world.camera import Floats, Picture, PixelBox
from world.scene import SLING_SIZE, Point

_SPEED_SQUARED = 2.875**2
"""At full pull, in sling sizes times gravity."""
_PULL = 0.39
_FEWEST_DOTS = 6


def find_trail(picture: Picture, tints: Tints, sling: PixelBox, ground_y: float) -> tuple[Point, ...]:
    """Pixel centres from left to right. They lie on one parabola, so none is from after a tap or a hit."""
    pivot = np.array(pivot_of(sling))
    size = rough_scale(sling) * SLING_SIZE
    dots = _specks(picture, tints, round(pivot[0]) + sling.width, int(ground_y) - 12)
    if len(dots) < _FEWEST_DOTS:
        return ()
    chain = _follow(dots, _first_dots((dots - pivot) / (size, -size), size), size)
    return tuple((x, y) for x, y in dots[chain].tolist())


def _specks(picture: Picture, tints: Tints, left: int, bottom: int) -> Floats:
    """Small marks with nothing but sky around them, from left to right."""
    red = cv2.extractChannel(picture[:bottom, left:], 0)
    contrast = cv2.absdiff(red, cv2.medianBlur(red, 5))
    marked = cv2.dilate((contrast > 14).view(np.uint8), np.ones((2, 2), np.uint8))
    things = 1 - mask_of(tints[:bottom, left:], Tint.SKY | Tint.TRAIL)
    marked = cv2.subtract(marked, cv2.dilate(things, np.ones((7, 7), np.uint8)))
    patches, _ = cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = np.array([cv2.boundingRect(patch) for patch in patches], dtype=np.float64).reshape(-1, 4)
    boxes = boxes[boxes[:, 2:].max(axis=1) <= 8]
    centres: Floats = boxes[:, :2] + boxes[:, 2:] / 2 + (left - 1, -1)
    return centres[np.argsort(centres[:, 0], kind="stable")]


def _first_dots(dots: Floats, size: float) -> list[int]:
    """The dots near the sling that the best of all full-pull flights passes through."""
    near = np.flatnonzero(np.hypot(*dots.T) < 2.2)[:150]
    angles = np.linspace(-0.4, 1.5, 190)[:, None]
    run = dots[near, 0] + _PULL * np.cos(angles)
    bend = 1 / (_SPEED_SQUARED * np.cos(angles) ** 2)
    heights = run * np.tan(angles) - bend * run**2 / 2 - _PULL * np.sin(angles)
    misses = abs(heights - dots[near, 1]) / np.hypot(1, np.tan(angles) - bend * run) * size
    best = np.clip(2.5 - misses, 0, None).sum(axis=1).argmax()
    return [int(dot) for dot in near[misses[best] < 2]]


def _follow(dots: Floats, chain: list[int], size: float) -> list[int]:
    return chain if len(chain) >= _FEWEST_DOTS else []

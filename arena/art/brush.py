"""Shapes without anti-aliasing, clipped to the picture."""

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.art.palette import Colour
from world.camera import Picture


def whole(points: ArrayLike) -> NDArray[np.int32]:
    return np.rint(np.asarray(points, dtype=np.float64)).astype(np.int32)


def box(picture: Picture, x: int, y: int, width: int, height: int, colour: Colour) -> None:
    cv2.rectangle(picture, (x, y), (x + width - 1, y + height - 1), colour, cv2.FILLED)


def disc(
    picture: Picture, x: float, y: float, radius: float, colour: Colour, above: float = math.inf
) -> None:
    """Paints the pixels whose centres lie in the circle and above the given row."""
    height, width = picture.shape[:2]
    top, bottom = max(math.ceil(y - radius), 0), min(math.floor(min(y + radius, above)) + 1, height)
    left, right = max(math.ceil(x - radius), 0), min(math.floor(x + radius) + 1, width)
    if top < bottom and left < right:
        paint, inside = _stamp(bottom - top, right - left, x - left, y - top, radius, colour)
        cv2.copyTo(paint, inside, picture[top:bottom, left:right])


@lru_cache(maxsize=512)
def _stamp(
    height: int, width: int, x: float, y: float, radius: float, colour: Colour
) -> tuple[Picture, NDArray[np.uint8]]:
    inside = (np.arange(height)[:, None] - y) ** 2 + (np.arange(width) - x) ** 2 <= radius**2
    return np.full((height, width, 3), colour, dtype=np.uint8), inside.view(np.uint8)

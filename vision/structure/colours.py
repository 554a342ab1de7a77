"""What colour alone can tell: where the earth is, and where a closer look is worth its time."""

import cv2
import numpy as np
from numpy.typing import NDArray

from world.camera import Picture

Mask = NDArray[np.uint8]
"""255 inside and 0 outside."""

_GRASS_METRES = 2.1
_FLECK_REACH = np.ones((11, 11), np.uint8)
_THINNEST_EARTH = np.ones((3, 3), np.uint8)
_GAPS = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Colours:
    """The masks of a picture whose last row lies on the ground."""

    def __init__(self, picture: Picture, zoom: float = 10.5) -> None:
        red, green, blue = cv2.split(picture)
        warmth, leaf = cv2.subtract(red, green), cv2.subtract(green, blue)
        dark = _within(red, 36, 84) & _within(warmth, 4, 42) & _within(leaf, 3, 34) & _within(green, 21, 60)
        dark = _opened(dark, _THINNEST_EARTH)
        flecks = _within(red, 30, 172) & _within(warmth, 3, 48) & _within(leaf, 1, 38)
        # JPEG smears the hue of a neighbour into the earth's edge, but leaves it dark.
        smeared = _within(cv2.max(red, green), 0, 66) & _within(cv2.subtract(green, red), 0, 6)
        self.earth: Mask = _opened((flecks | smeared) & _grown(dark, _FLECK_REACH), _THINNEST_EARTH)

        self.sky: Mask = _within(blue, 208, 255)
        self._ice = _within(blue, 237, 255) & _within(cv2.subtract(blue, red), 64, 255)
        matter = ~(self.sky | self.earth)
        low = slice(-round(_GRASS_METRES * zoom), None)
        grass = _within(cv2.subtract(green[low], red[low]), 6, 255) & _within(leaf[low], 1, 255)
        matter[low] &= ~grass
        self._matter = matter

    def attention(self) -> Mask:
        """At half size: all that is not sky, earth, grass or a speck, and a margin around it."""
        solid = _within(cv2.blur(self._matter, (3, 3)), 190, 255)
        # Ice has white edges and cracks, so a little of it is enough.
        solid |= _grown(_within(cv2.blur(self._ice, (3, 3)), 100, 255), _CROSS)
        height, width = solid.shape
        cells = cv2.resize(solid, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.erode(_grown(_within(cells, 1, 255), _GAPS), _CROSS), np.uint8)


def _within(plane: cv2.typing.MatLike, low: int, high: int) -> Mask:
    return np.asarray(cv2.inRange(plane, np.array(low), np.array(high)), np.uint8)


def _grown(mask: Mask, kernel: cv2.typing.MatLike) -> Mask:
    return np.asarray(cv2.dilate(mask, kernel), np.uint8)


def _opened(mask: Mask, kernel: cv2.typing.MatLike) -> Mask:
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel), np.uint8)

"""The only bridge between screenshot pixels and the world's metres."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

SCREEN_WIDTH, SCREEN_HEIGHT = 840, 480
GROUND_ROW = 384.5
"""Where the game shows the ground whenever it is fully zoomed out."""
MIN_SCALE, MAX_SCALE = 7, 22
"""Pixels a metre of a level: a little more than vision is made for, so that all it reads is kept."""
GROUND_TILE = 8.6
"""Metres after which the soil repeats itself, which shows the zoom."""

Floats = NDArray[np.float64]
Picture = NDArray[np.uint8]
"""A screenshot: 480 rows of 840 RGB pixels."""


class Box(NamedTuple):
    """An upright box in metres."""

    left: float
    top: float
    width: float
    height: float


class PixelBox(NamedTuple):
    """An upright box in whole pixels, from its top left corner."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Camera:
    """Pixels have y down and their centres at whole numbers; metres have y up from the ground."""

    pixels_per_metre: float
    origin_x: float
    """The column where x is 0."""
    ground_y: float
    """The row where y is 0."""

    def to_pixels(self, points: ArrayLike) -> Floats:
        return np.asarray(points, dtype=np.float64) * self._scale + (self.origin_x, self.ground_y)

    def to_metres(self, pixels: ArrayLike) -> Floats:
        return (np.asarray(pixels, dtype=np.float64) - (self.origin_x, self.ground_y)) / self._scale

    def box_to_pixels(self, box: Box) -> PixelBox:
        x, y = self.to_pixels((box.left, box.top)).tolist()
        scale = self.pixels_per_metre
        return PixelBox(round(x), round(y), round(box.width * scale), round(box.height * scale))

    def box_to_metres(self, box: PixelBox) -> Box:
        left, top = self.to_metres((box.x, box.y)).tolist()
        return Box(left, top, box.width / self.pixels_per_metre, box.height / self.pixels_per_metre)

    @property
    def _scale(self) -> tuple[float, float]:
        return self.pixels_per_metre, -self.pixels_per_metre

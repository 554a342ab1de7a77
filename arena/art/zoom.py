"""The zoomed-in view: the sling and what is near it, twice as large."""

from typing import NamedTuple, Self

import cv2
import numpy as np

from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH, Picture
from world.scene import Point, Scene

_FACTOR = 2
_WIDTH, _HEIGHT = SCREEN_WIDTH // _FACTOR, SCREEN_HEIGHT // _FACTOR
_LEFT_OF_SLING, _ABOVE_SLING = 110, 134


class Zoom(NamedTuple):
    """Its top left corner in the full view."""

    x: int
    y: int

    @classmethod
    def on_sling(cls, scene: Scene) -> Self:
        sling = scene.camera.box_to_pixels(scene.sling)
        return cls(max(0, sling.x - _LEFT_OF_SLING), max(0, sling.y - _ABOVE_SLING))

    def enlarge(self, picture: Picture) -> Picture:
        part = picture[self.y : self.y + _HEIGHT, self.x : self.x + _WIDTH]
        return np.asarray(cv2.resize(part, (SCREEN_WIDTH, SCREEN_HEIGHT), interpolation=cv2.INTER_NEAREST))

    def to_full_view(self, pixel: Point) -> Point:
        return self.x + pixel[0] / _FACTOR, self.y + pixel[1] / _FACTOR

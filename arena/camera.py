"""The game's camera. docs/arena.md gives the recordings that its numbers come from."""

import math
import random
from dataclasses import replace

from world.camera import SCREEN_WIDTH, Camera
from world.scene import Scene

# Times the widest view.
FULL_ZOOM, HALF_ZOOM = 2.0, 1.5

_OPENS_ZOOMED_IN, _STAYS_AWAY = 0.005, 0.03
"""The chances for each load, and for each shot."""
_EASE = 0.29
"""Seconds in which the way that is left shrinks to 1 / e."""

# In pixels.
_PANS = (14, 25, 25, 49)
_LEAST_SLING_COLUMN = 20
_ZOOMED_SLING_COLUMN, _HIGHEST_SLING_ROW = 110, 130
_GROUND_RISE = 60
"""For each time that the view is enlarged."""


class GameCamera:
    """It follows each bird towards the pigs, and comes back. Without `chance` it only zooms when asked."""

    def __init__(self, scene: Scene, chance: random.Random | None = None) -> None:
        self._scene, self._chance = scene, chance
        self.zoom = HALF_ZOOM if chance and chance.random() < _OPENS_ZOOMED_IN else 1.0
        self._sling = scene.camera.box_to_pixels(scene.sling)
        room = max(0, self._sling.x - _LEAST_SLING_COLUMN)
        self._widest_pan = min(chance.choice(_PANS), room) if chance else 0
        # As shares of the way from the sling to the pigs.
        self._start = self._goal = 0.0
        self._set_off = 0.0
        self._stays_away = False

    def follow(self, now: float) -> None:
        if self._chance:
            self._head_for(1, now)
            self._stays_away = self._chance.random() < _STAYS_AWAY

    def come_back(self, now: float) -> None:
        if self._goal and not self._stays_away:
            self._head_for(0, now)

    def recall(self, now: float) -> None:
        """A click brings it back at once, even if it would have stayed away."""
        if self._goal:
            self._head_for(0, now)

    @property
    def on_sling(self) -> Camera:
        """The view at the present zoom, before any pan."""
        widest = self._scene.camera
        if self.zoom == 1:
            return widest
        scale, sling = self.zoom * widest.pixels_per_metre, self._scene.sling
        column = min(self._sling.x, _ZOOMED_SLING_COLUMN)
        rise = round(_GROUND_RISE * (self.zoom - 1))
        ground = max(widest.ground_y - rise, round(_HIGHEST_SLING_ROW + scale * sling.top) + 0.5)
        return Camera(scale, column - scale * sling.left, ground)

    def pan(self, now: float) -> int:
        """By how many pixels the level has slid to the left."""
        reach: float = self._widest_pan
        if self.zoom > 1 and not self._stays_away:
            right_edge = self._scene.camera.to_metres((SCREEN_WIDTH, 0))
            reach = max(reach, self.on_sling.to_pixels(right_edge)[0] - SCREEN_WIDTH)
        return round(reach * self._share(now))

    def view(self, now: float) -> Camera:
        return replace(self.on_sling, origin_x=self.on_sling.origin_x - self.pan(now))

    def _head_for(self, goal: float, now: float) -> None:
        self._start, self._goal, self._set_off = self._share(now), goal, now

    def _share(self, now: float) -> float:
        return self._goal + (self._start - self._goal) * math.exp(min(0, self._set_off - now) / _EASE)

"""A shot as the drag that the server wants."""

import math

from planner.aim.official import Trajectories
from protocol.messages import REGION_RIGHT, REGION_TOP, Drag
from world.constants import FULL_PULL
from world.flight import Shot
from world.scene import Scene

_LONG_PULL = 1000
"""Pixels. The sling stops stretching long before; the rest only makes the angle finer."""


def drag_for(shot: Shot, scene: Scene) -> Drag:
    """Shortened, where need be, to end inside the region that the server allows."""
    pivot_x, pivot_y = scene.camera.to_pixels(scene.pivot).tolist()
    right, up = -math.cos(shot.angle), -math.sin(shot.angle)
    length = _LONG_PULL if shot.power == 1 else shot.power * FULL_PULL * scene.camera.pixels_per_metre
    for heading, room in ((right, REGION_RIGHT - pivot_x), (up, pivot_y - REGION_TOP)):
        if heading > 0:
            length = min(length, max(0, room) / heading)
    x, y = _allowed(*Trajectories.of(scene).reference)
    end_x, end_y = _allowed(pivot_x + length * right, pivot_y - length * up)
    return Drag(x, y, end_x - x, end_y - y, round(1000 * shot.tap))


def _allowed(x: float, y: float) -> tuple[int, int]:
    return min(round(x), REGION_RIGHT), max(round(y), REGION_TOP)

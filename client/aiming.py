"""A shot as the drag that the server wants."""

import math

from planner.trajectory import Trajectories
from protocol.messages import REGION_RIGHT, REGION_TOP, Drag
from world.constants import FULL_PULL
from world.flight import Shot
from world.scene import Scene

_LONG_PULL = 1000
"""Pixels. The sling stops stretching long before; the rest only makes the angle finer."""


def drag_for(shot: Shot, scene: Scene) -> Drag:
    """Shortened, where need be, to end inside the region that the server allows."""
    x, y = Trajectories.of(scene).reference
    x, y = min(x, REGION_RIGHT), max(y, REGION_TOP)
    right, up = -math.cos(shot.angle), -math.sin(shot.angle)
    length = _LONG_PULL if shot.power == 1 else shot.power * FULL_PULL * scene.camera.pixels_per_metre
    for heading, room in ((right, REGION_RIGHT - x), (up, y - REGION_TOP)):
        if heading * length > room:
            length = room / heading
    return Drag(x, y, round(length * right), round(-length * up), round(1000 * shot.tap))

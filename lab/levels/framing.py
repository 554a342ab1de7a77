"""Gives a scene its sling and a zoom at which all agents see the whole of it."""

import math
from dataclasses import replace

from lab.levels.site import extent, view
from world.camera import GROUND_ROW
from world.errors import InputError
from world.scene import SLING_SIZE, Scene

SLINGS = ((17, 62), (16, 58), (15, 57), (14, 54), (14, 52), (13, 52), (13, 49), (12, 46), (12, 44))
"""Width and height in pixels, which set the zoom. The last two are smaller than any in the real game."""

# The official vision looks no further.
_LEFT, _RIGHT, _TOP = 120, 785, 100
_USUAL_COLUMN = 187


def with_mound(scene: Scene, lift: float) -> Scene:
    """For a sling that stands so high."""
    mound = ((-10 - lift, 0.0), (2 + lift / 2, 0.0), (2.0, lift), (-10.0, lift))
    return replace(scene, hills=(*scene.hills, mound)) if lift else scene


def framed(scene: Scene, lift: float = 0.0, closest: int = 0) -> Scene:
    """The sling stands at x = 0, `lift` metres up. The zoom is `SLINGS[closest]` or further."""
    _, right, top = extent(scene.bodies)
    for width, height in SLINGS[closest:]:
        scale = (width + height) / SLING_SIZE
        room = (_RIGHT - _LEFT) / scale, (GROUND_ROW - _TOP) / scale
        if right <= room[0] and max(top, lift + SLING_SIZE) <= room[1]:
            column = min(_USUAL_COLUMN, math.floor(_RIGHT - right * scale))
            camera, sling = view(width, height, column, lift)
            return replace(scene, camera=camera, sling=sling)
    raise InputError(
        f"too large for the screen: {right:.0f} x {max(top, lift + SLING_SIZE):.0f} m from the sling's "
        f"ground, where {room[0]:.0f} x {room[1]:.0f} m fit"
    )

"""A learner's action: two numbers from -1 to 1, for the angle and the tap."""

import math

import numpy as np
from numpy.typing import ArrayLike

from planner.aim.fitted import STEEPEST_DEGREES, FittedAim
from planner.ber.taps import tapped_shot
from world.camera import SCREEN_WIDTH, Floats
from world.flight import Shot
from world.scene import Bird, Scene
from world.tuning import shipped_physics

_MIDDLE_DEGREES, _DEGREES_EACH_WAY = 25, 50
_MIDDLE_TAP_PERCENT = 60


def shot_of(action: ArrayLike, scene: Scene) -> Shot:
    numbers = np.asarray(action, dtype=np.float64).ravel()
    if numbers.size != 2 or np.isnan(numbers).any():
        raise ValueError(f"an action is two numbers from -1 to 1, for the angle and the tap, not {action!r}")
    angle, tap = numbers.clip(-1, 1).tolist()
    degrees = min(_MIDDLE_DEGREES + _DEGREES_EACH_WAY * angle, STEEPEST_DEGREES[scene.bird or Bird.RED])
    # A place, unlike a time, means the same for every angle.
    column = max((scene.camera.to_pixels((pig.x, pig.y))[0] for pig in scene.pigs), default=SCREEN_WIDTH)
    percent = 0 if scene.bird is Bird.RED else _MIDDLE_TAP_PERCENT * (1 + tap)
    return tapped_shot(_aim(scene), math.radians(degrees), column, percent)


def angles_at(points: ArrayLike, scene: Scene) -> Floats:
    """For each point, the action's angles of the low and the high arc. One that is missing is 45 degrees."""
    pulls = np.nan_to_num(_aim(scene).aim(scene.camera.to_pixels(points)), nan=math.pi / 4)
    return np.asarray((np.degrees(pulls) - _MIDDLE_DEGREES) / _DEGREES_EACH_WAY)


def _aim(scene: Scene) -> FittedAim:
    """Never with a data folder's physics: an action must mean the same wherever the policy runs."""
    return FittedAim(scene, shipped_physics().flight)

"""A shot, and how the bird leaves the sling and answers a tap."""

import cmath
import math
from dataclasses import dataclass

from world.constants import FULL_PULL, TIME_UNIT, Physics
from world.scene import SLING_SIZE, Point, Scene

_SLACK = 0.05


@dataclass(frozen=True, slots=True)
class Shot:
    angle: float
    """Radians above the horizontal. The sling is pulled the opposite way."""
    tap: float = 0.0
    """Seconds from the release to the tap; 0 for no tap."""
    power: float = 1.0
    """The share of a full pull."""

    def __post_init__(self) -> None:
        if not (math.isfinite(self.angle) and 0 <= self.tap <= 60 and 0 < self.power <= 1):
            raise ValueError(f"a shot needs a finite angle, a tap of 0 to 60 s and a power up to 1: {self}")


def shot_from_release(scene: Scene, pixel: Point, tap: float = 0.0) -> Shot | None:
    """The shot of a bird that is let go at that pixel; None if it was not drawn back."""
    pull = complex(*scene.pivot) - complex(*scene.camera.to_metres(pixel))
    power = min(1, abs(pull) / FULL_PULL)
    return Shot(cmath.phase(pull), tap, power) if power > _SLACK else None


def leave_sling(pivot: Point, shot: Shot, physics: Physics) -> tuple[complex, complex]:
    """The bird's position and velocity at the release."""
    heading = cmath.rect(shot.power, shot.angle)
    return complex(*pivot) - FULL_PULL * heading, physics.launch_speed * heading


def yellow_boost(velocity: complex) -> complex:
    heading = cmath.phase(velocity)
    slope = math.atan2(velocity.imag, abs(velocity.real))
    return cmath.rect(SLING_SIZE / TIME_UNIT * (3.7051 + 0.3093 * slope - 0.2339 * slope**2), heading)


def white_recoil(velocity: complex) -> complex:
    return cmath.rect(2 * abs(velocity), math.radians(60))

"""A shot, and how the bird leaves the sling and answers a tap."""

import cmath
import math
from dataclasses import dataclass

from world.constants import TIME_UNIT, Physics
from world.scene import SLING_SIZE, Point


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


def leave_sling(pivot: Point, shot: Shot, physics: Physics) -> tuple[complex, complex]:
    """The bird's position and velocity at the release."""
    heading = cmath.rect(shot.power, shot.angle)
    return complex(*pivot) - physics.full_pull * heading, physics.launch_speed * heading


def yellow_boost(velocity: complex) -> complex:
    heading = cmath.phase(velocity)
    slope = math.atan2(velocity.imag, abs(velocity.real))
    return cmath.rect(SLING_SIZE / TIME_UNIT * (3.7051 + 0.3093 * slope - 0.2339 * slope**2), heading)


def white_recoil(velocity: complex) -> complex:
    return cmath.rect(2 * abs(velocity), math.radians(60))

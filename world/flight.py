"""A shot, and how the bird leaves the sling and answers a tap."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from world.camera import Floats
from world.constants import FULL_PULL, GRAVITY, Flight
from world.plain import plain
from world.scene import Bird, Point, Scene

LONGEST_TAP = 60.0

_GRAB_RADIUS = 1.5
"""Metres. Recorded presses 1.3 m from the pivot fired their birds, and one at 3.6 m earned nothing."""
_WIDEST_ANGLE = 6.5
"""A full turn, with room for noise."""
_SLACK = 0.05
_PATH_STEP = 0.04


@dataclass(frozen=True, slots=True)
class Shot:
    angle: float
    """Radians above the horizontal. The sling is pulled the opposite way."""
    tap: float = 0.0
    """Seconds from the release to the tap; 0 for no tap."""
    power: float = 1.0
    """The share of a full pull."""

    def __post_init__(self) -> None:
        for name in ("angle", "tap", "power"):
            if type(number := getattr(self, name)) is not float:  # numpy's are slow, and some overflow
                object.__setattr__(self, name, float(plain(number)))
        if not (math.isfinite(self.angle) and 0 <= self.tap <= LONGEST_TAP and 0 < self.power <= 1):
            raise ValueError(f"a shot needs a finite angle, a tap of 0 to 60 s and a power up to 1: {self}")
        if abs(self.angle) > _WIDEST_ANGLE:
            raise ValueError(f"a shot's angle is in radians; for degrees, write math.radians({self.angle:g})")


def within_a_turn(angle: float) -> float:
    """For an angle from a file."""
    return math.fmod(angle, math.tau)


def grabs_bird(scene: Scene, pixel: Point) -> bool:
    return math.dist(scene.pivot, scene.camera.to_metres(pixel)) < _GRAB_RADIUS


def shot_from_release(scene: Scene, pixel: Point, tap: float = 0.0) -> Shot | None:
    """The shot of a bird that is let go at that pixel; None if it was not drawn back."""
    pull = complex(*scene.pivot) - complex(*scene.camera.to_metres(pixel))
    power = min(1, abs(pull) / FULL_PULL)
    return Shot(cmath.phase(pull), tap, power) if power > _SLACK else None


class Motion(NamedTuple):
    position: complex
    velocity: complex


def nudged(flight: Flight, spreads: Mapping[str, float], steps: Floats) -> Flight:
    """With each named constant moved by so many times its standard deviation."""
    moves = zip(spreads.items(), steps.tolist(), strict=True)
    return replace(flight, **{name: getattr(flight, name) + spread * step for (name, spread), step in moves})


def pulled(flight: Flight, power: float) -> Flight:
    """The flight in which a full pull is as strong as that one."""
    if power == 1:
        return flight
    share = min(1, power * flight.pull_gain)
    return replace(flight, speed=share * flight.speed, run_up=share * flight.run_up)


def leave_sling(pivot: Point, shot: Shot, flight: Flight) -> Motion:
    flight, heading = pulled(flight, shot.power), cmath.rect(1, shot.angle)
    start = complex(*pivot) + complex(flight.pivot_right, flight.pivot_up) - flight.run_up * heading
    return Motion(start, flight.speed * heading)


def coast(motion: Motion, seconds: float) -> Motion:
    fall = -1j * GRAVITY * seconds
    return Motion(motion.position + (motion.velocity + fall / 2) * seconds, motion.velocity + fall)


def after_tap(bird: Bird, motion: Motion, flight: Flight) -> list[Motion]:
    """The tapped bird, and then any new birds."""
    position, velocity = motion
    heading = cmath.rect(1, cmath.phase(velocity))
    match bird:
        case Bird.BLUE:
            sides = (0, 1j * heading, -1j * heading)
            return [
                Motion(position + side * flight.blue_gap, velocity + side * flight.blue_kick)
                for side in sides
            ]
        case Bird.YELLOW:
            speed = flight.yellow_speed + flight.yellow_speed_per_slope * math.asin(heading.imag)
            return [Motion(position, speed * heading)]
        case Bird.WHITE:
            return [Motion(position, cmath.rect(2 * abs(velocity), math.radians(60)))]
    return [motion]


def path_of(pivot: Point, bird: Bird, shot: Shot, flight: Flight) -> Floats:
    """The bird's way through empty air, down to the ground."""
    motion, points = leave_sling(pivot, shot, flight), []
    until_tap = shot.tap + flight.tap_delay if shot.tap else math.inf
    while True:
        points.append((motion.position.real, motion.position.imag))
        if motion.position.imag < 0 and len(points) > 1:
            return np.array(points)
        seconds = min(_PATH_STEP, until_tap)
        motion, until_tap = coast(motion, seconds), until_tap - seconds
        if until_tap <= 0:
            motion, until_tap = after_tap(bird, motion, flight)[0], math.inf


def seconds_to(pivot: Point, angle: ArrayLike, x: ArrayLike, flight: Flight) -> Floats:
    """When a fully pulled bird passes each x."""
    return np.asarray(
        ((np.subtract(x, pivot[0]) - flight.pivot_right) / np.cos(angle) + flight.run_up) / flight.speed
    )


def heights(pivot: Point, angle: ArrayLike, x: ArrayLike, flight: Flight) -> Floats:
    """How high a fully pulled bird passes each x."""
    seconds = seconds_to(pivot, angle, x, flight)
    rise = (flight.speed * seconds - flight.run_up) * np.sin(angle) - GRAVITY / 2 * seconds**2
    return np.asarray(pivot[1] + flight.pivot_up + rise)


def misses(pivot: Point, angle: ArrayLike, dots: Floats, flight: Flight) -> Floats:
    """How far that flight passes above each dot, measured square to the flight."""
    x, y = dots.T
    slope = np.tan(angle) - GRAVITY * seconds_to(pivot, angle, x, flight) / (flight.speed * np.cos(angle))
    return np.asarray((heights(pivot, angle, x, flight) - y) / np.hypot(1, slope))

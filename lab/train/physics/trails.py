"""Fits the free flight to the trails that shots left."""

import functools
from collections.abc import Sequence

import numpy as np
from scipy.optimize import least_squares

from lab.shots.seen import SeenShot
from world.camera import Floats
from world.constants import Flight
from world.flight import misses, nudged, seconds_to

_SPREADS = {"speed": 0.2, "run_up": 0.3, "pivot_right": 0.1, "pivot_up": 0.1}
_DOT_ERROR = 0.05
_DOTS_PER_TRAIL = 6
_BEFORE_TAP = 0.1
_OTHER_TRAIL = 1.0
"""Metres from the expected path at which dots cannot be this shot's."""
_FEWEST_TRAILS = 20

Trail = tuple[SeenShot, Floats]
"""A shot, and some of its dots in metres."""


def find_trails(flight: Flight, shots: Sequence[SeenShot]) -> list[Trail]:
    trails = [(seen, dots) for seen in shots if len(dots := _free_dots(seen, flight))]
    return [it for it, error in zip(trails, errors(flight, trails), strict=True) if error < _OTHER_TRAIL]


def errors(flight: Flight, trails: Sequence[Trail]) -> list[float]:
    """By how many metres the flight misses each trail."""
    return [
        float(np.median(np.abs(misses(it.scene.pivot, it.shot.angle, dots, flight)))) for it, dots in trails
    ]


def fit_free_flight(start: Flight, trails: Sequence[Trail]) -> Flight:
    if len(trails) < _FEWEST_TRAILS:
        return start
    flight_at = functools.partial(nudged, start, _SPREADS)

    def residuals(steps: Floats) -> Floats:
        flight = flight_at(steps)
        off = [misses(seen.scene.pivot, seen.shot.angle, dots, flight) / _DOT_ERROR for seen, dots in trails]
        return np.concatenate([steps, *off])

    return flight_at(least_squares(residuals, np.zeros(len(_SPREADS)), loss="soft_l1").x)


def _free_dots(seen: SeenShot, flight: Flight) -> Floats:
    """A few dots from the whole length of the trail, in metres."""
    if not (seen.after and seen.has_same_view and seen.shot.power == 1):
        return np.empty((0, 2))
    dots = seen.scene.camera.to_metres(np.reshape(seen.after.trail, (-1, 2)))
    if seen.shot.tap:
        dots = dots[
            seconds_to(seen.scene.pivot, seen.shot.angle, dots[:, 0], flight) < seen.shot.tap - _BEFORE_TAP
        ]
    return dots[:: -max(1, len(dots) // _DOTS_PER_TRAIL)]

"""Aims with the flight that was fitted to real trails, and with the zoom that vision reads."""

import functools
import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from planner.aim.aiming import Aiming
from world.camera import Floats
from world.constants import AIM_NOISE, GRAVITY, Flight
from world.flight import Shot, heights, misses, nudged, seconds_to
from world.scene import Bird, Point, Scene
from world.tuning import physics_in_use

STEEPEST_DEGREES = {Bird.RED: 74.5, Bird.BLUE: 77.2, Bird.YELLOW: 75.0, Bird.BLACK: 72.8, Bird.WHITE: 69.4}
"""Above these the game's sling loses speed, which the flight does not model."""

_SPREADS = {"pivot_right": 0.05, "pivot_up": 0.05, "speed": 0.1}
"""How far each constant may be off in a level, in its own units. A misread zoom shows as speed."""
_TRAIL_ERROR = 0.04
"""Metres, for a whole trail: the errors of its dots are not independent."""
_WILD_DOT = 0.4
_FEWEST_DOTS = 6
_LEAST_BOW = 0.4
"""Metres between a trail and its chord, below which it tells too little of the speed."""
_WILD_ANGLE, _WILD_GAIN = 0.2, 1.7
"""A weak pull's trail that is further off, in radians or as a factor, is another shot's."""


@dataclass(frozen=True, slots=True)
class FittedAim(Aiming):
    scene: Scene
    flight: Flight = field(default_factory=lambda: physics_in_use().flight)

    @property
    def reference(self) -> tuple[int, int]:
        x, y = self.scene.camera.to_pixels(self.scene.pivot).tolist()
        return round(x), round(y)

    def moved_to(self, scene: Scene) -> Self:
        return replace(self, scene=scene)

    def rows(self, pull: ArrayLike, columns: ArrayLike) -> Floats:
        camera = self.scene.camera
        return camera.ground_y - camera.pixels_per_metre * heights(
            self.scene.pivot, pull, self._x(columns), self.flight
        )

    def aim(self, targets: ArrayLike) -> Floats:
        flight = self.flight
        offsets = self.scene.camera.to_metres(np.reshape(targets, (-1, 2))) - self.scene.pivot
        right, up = offsets[:, :1] - flight.pivot_right, offsets[:, 1:] - flight.pivot_up
        pulls = np.full((len(offsets), 2), math.pi / 4)
        # The start depends a little on the pull, so the textbook solution is repeated.
        for _ in range(8):
            x, y = right + flight.run_up * np.cos(pulls), up + flight.run_up * np.sin(pulls)
            room = flight.speed**4 - GRAVITY * (GRAVITY * x**2 + 2 * y * flight.speed**2)
            pulls = np.arctan2(flight.speed**2 + np.sqrt(np.maximum(room, 0)) * (-1, 1), GRAVITY * x)
        steepest = math.radians(STEEPEST_DEGREES[self.scene.bird or Bird.RED])
        return np.where((room >= 0) & (right > 0) & (pulls <= steepest), pulls, np.nan)

    def tap_ms(self, angle: float, column: float, percent: float) -> int:
        if not percent:
            return 0
        pivot = self.scene.pivot
        x = pivot[0] + (self._x(column) - pivot[0]) * percent / 100
        return max(1, round(1000 * (float(seconds_to(pivot, angle, x, self.flight)) - self.flight.tap_delay)))

    def column_at(self, pull: float, tap: float) -> float:
        flight, camera = self.flight, self.scene.camera
        flown = flight.speed * (tap + flight.tap_delay) - flight.run_up
        return float(
            camera.to_pixels((self.scene.pivot[0] + flight.pivot_right + flown * math.cos(pull), 0))[0]
        )

    def calibrated(self, pull: float, trail: Sequence[Sequence[float]]) -> Self:
        return self.fitted_to([(Shot(pull), trail)])

    def fitted_to(self, trails: Iterable[tuple[Shot, Sequence[Sequence[float]]]]) -> Self:
        """To several shots at once. Full pulls correct the sling, and weaker ones `pull_gain`."""
        seen = [(shot, self.scene.camera.to_metres(np.reshape(dots, (-1, 2)))) for shot, dots in trails]
        flight = self._fitted_to_full_pulls([(shot.angle, dots) for shot, dots in seen if shot.power == 1])
        weak = (_pull_gain(self.scene.pivot, shot, dots, flight) for shot, dots in seen if shot.power < 1)
        if gains := [it for it in weak if it]:
            flight = replace(flight, pull_gain=statistics.median(gains))
        return replace(self, flight=flight)

    def _fitted_to_full_pulls(self, trails: Iterable[tuple[float, Floats]]) -> Flight:
        """Each shot's own error of aim averages out."""
        pivot, shifted = self.scene.pivot, functools.partial(nudged, self.flight, _SPREADS)
        flights = [shifted(step) for step in np.eye(3)]
        evidence, pull_of_evidence = np.eye(3), np.zeros(3)
        for pull, trail in trails:
            dots = trail[np.abs(misses(pivot, pull, trail, self.flight)) < _WILD_DOT]
            if len(dots) < max(_FEWEST_DOTS, len(trail) / 2):
                continue
            # Over such small steps the misses are linear in the constants.
            now, slip = (misses(pivot, angle, dots, self.flight) for angle in (pull, pull + AIM_NOISE))
            slopes = np.array([misses(pivot, pull, dots, flight) for flight in flights]) - now
            errors = _TRAIL_ERROR**2 * len(dots) * np.eye(len(dots)) + np.outer(slip - now, slip - now)
            weighed = np.linalg.solve(errors, slopes.T).T
            evidence, pull_of_evidence = evidence + weighed @ slopes.T, pull_of_evidence - weighed @ now
        return shifted(np.asarray(np.linalg.solve(evidence, pull_of_evidence)))

    def _x(self, columns: ArrayLike) -> Floats:
        camera = self.scene.camera
        return (np.asarray(columns, dtype=np.float64) - camera.origin_x) / camera.pixels_per_metre


def _pull_gain(pivot: Point, shot: Shot, dots: Floats, flight: Flight) -> float | None:
    """From the energy of the dots' own parabola, since a pixel turns a short drag by degrees."""
    x, y = np.vstack([(0, 0), dots - pivot - (flight.pivot_right, flight.pivot_up)]).T
    if len(np.unique(x)) <= _FEWEST_DOTS:
        return None
    bend, slope, height = arc = np.polyfit(x, y, 2)
    off = np.abs(np.polyval(arc, x) - y) / np.hypot(1, 2 * bend * x + slope)
    is_this_shot = off.max() < _WILD_DOT and abs(math.atan(slope) - shot.angle) < _WILD_ANGLE
    if not is_this_shot or -bend * np.ptp(x) ** 2 / 4 < _LEAST_BOW:
        return None
    speed_squared = GRAVITY * (2 * height - (1 + slope**2) / (2 * bend))
    # At the pivot, that is (share * speed)**2 less what the climb of share * run_up has cost.
    climb = GRAVITY * flight.run_up * math.sin(shot.angle)
    share = (climb + math.sqrt(max(0, climb**2 + flight.speed**2 * speed_squared))) / flight.speed**2
    gain = float(share / shot.power)
    return gain if 1 / _WILD_GAIN < gain < _WILD_GAIN else None

"""A mirror of the official Java client's trajectory planner, quirks included. It works in pixels.

The pull is the direction in which the sling is drawn; the bird leaves a little flatter than that.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from planner.aim.aiming import Aiming
from world.camera import Floats, PixelBox
from world.constants import TIME_UNIT
from world.scene import Scene

Pixel = tuple[int, int]

DEFAULT_SCALE_FACTOR = 1.005

_KNOTS = np.array([0.13, 0.215, 0.296, 0.381, 0.476, 0.567, 0.657, 0.741, 0.832, 0.924, 1.014, 1.106, 1.197])
_OFFSETS = np.array(
    [0.052, 0.057, 0.063, 0.066, 0.056, 0.054, 0.05, 0.053, 0.042, 0.038, 0.034, 0.029, 0.025]
)
_SPEEDS = np.array([2.9, 2.88, 2.866, 2.838, 2.81, 2.8, 2.79, 2.773, 2.763, 2.745, 2.74, 2.735, 2.73])
_NOMINAL_SPEED = 2.79
_FULL_PULL = 0.4
_STEEPEST = math.radians(75)
_SEARCH_SPAN, _SEARCH_STEP, _SEARCH_TRIALS = 0.1, 0.001, 201
_WORST_MISS = 1000
_INT_MAX = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Trajectories(Aiming):
    sling: PixelBox
    scale_factor: float = DEFAULT_SCALE_FACTOR
    """Corrects every speed; `calibrated` learns it from trails."""

    @classmethod
    def of(cls, scene: Scene, scale_factor: float = DEFAULT_SCALE_FACTOR) -> Self:
        return cls(scene.camera.box_to_pixels(scene.sling), scale_factor)

    @property
    def scale(self) -> int:
        return self.sling.width + self.sling.height

    @property
    def reference(self) -> Pixel:
        x, y, width, _ = self.sling
        return int(x + 0.5 * width), int(y + 0.65 * width)

    def speed(self, angle: ArrayLike) -> Floats:
        row = np.maximum(np.searchsorted(_KNOTS, angle, side="right") - 1, 0)
        return np.asarray(self.scale_factor * _SPEEDS[row])

    def release_point(self, pull: float, share: float | None = None) -> Pixel:
        """Far off screen, to express a fine angle, unless a share of the full pull is given."""
        length = 10 * self.sling.height if share is None else self.scale * _FULL_PULL * share
        x, y = self.reference
        return int(x - length * math.cos(pull)), int(y + length * math.sin(pull))

    def pull_of(self, release: Pixel) -> float:
        x, y = self.reference
        return -math.atan2(y - release[1], x - release[0])

    def rows(self, pull: ArrayLike, columns: ArrayLike) -> Floats:
        return self.reference[1] - self._rise(pull, columns)

    def row(self, pull: float, column: int) -> int:
        return self.reference[1] - _to_int(self._rise(pull, column))

    def aim(self, targets: ArrayLike) -> Floats:
        offsets = (np.reshape(targets, (-1, 2)) - self.reference) / self.scale
        x, y = offsets[:, :1], -offsets[:, 1:]
        nominal = self.scale_factor * _NOMINAL_SPEED
        squared = nominal * nominal
        with np.errstate(invalid="ignore", divide="ignore"):
            root = np.sqrt(squared * squared - (x * x + 2 * y * squared))
            guess = np.arctan((squared + root * (-1, 1)) / x)
        guess += _offset(guess)
        # Added up step by step, as Java does: the rounding decides whether the last trial counts.
        steps = np.full((*guess.shape, _SEARCH_TRIALS), _SEARCH_STEP)
        steps[..., 0] = guess - _SEARCH_SPAN
        trials = np.add.accumulate(steps, axis=-1)
        misses = np.abs(self._height(trials, x[..., None]) - y[..., None])
        misses[~((trials <= guess[..., None] + _SEARCH_SPAN) & (misses < _WORST_MISS))] = np.inf
        best = np.take_along_axis(trials, misses.argmin(axis=-1, keepdims=True), axis=-1)[..., 0]
        pulls = np.where(np.isfinite(misses.min(axis=-1)), best + _offset(best), np.nan)
        low, high = pulls.T
        high[(high >= _STEEPEST) | (high == np.nan_to_num(low))] = np.nan
        return pulls

    def moved_to(self, scene: Scene) -> Self:
        return self.of(scene, self.scale_factor)

    def tap_ms(self, angle: float, column: float, percent: float) -> int:
        if not percent:
            return 0
        launch = angle - float(_offset(angle))
        tap_column = int((column - self.sling.x) * (percent / 100) + self.sling.x)
        distance = tap_column - self.reference[0] + self.scale * _FULL_PULL * math.cos(launch)
        return _to_int(
            distance / self.scale / (self.speed(launch) * math.cos(launch)) * round(1000 * TIME_UNIT)
        )

    def column_at(self, pull: float, tap: float) -> float:
        angle = pull - float(_offset(pull))
        flown = float(self.speed(angle)) * tap / TIME_UNIT - _FULL_PULL
        return self.reference[0] + flown * math.cos(angle) * self.scale

    def calibrated(self, pull: float, trail: Sequence[Sequence[float]]) -> Self:
        """Flat shots change nothing."""
        x, drop = ((np.reshape(trail, (-1, 2)) - self.reference) / self.scale).T
        s2, s3, s4, p1, p2 = (terms.sum() for terms in (x**2, x**3, x**4, drop * x, drop * x**2))
        with np.errstate(invalid="ignore", divide="ignore"):
            bend = (p2 * s2 - p1 * s3) / (s4 * s2 - s3 * s3)
            speed = np.sqrt(0.5 / bend) * np.hypot(1, (p1 - bend * s3) / s2)
        measured = float(speed / _SPEEDS[max(int(np.searchsorted(_KNOTS, pull)) - 1, 0)])
        if not 0.9 <= measured <= 1.1 or pull <= math.radians(25):
            return self
        trust = 1 if pull > math.radians(50) else 0.6
        return replace(self, scale_factor=measured * trust + self.scale_factor * (1 - trust))

    def _rise(self, pull: ArrayLike, columns: ArrayLike) -> Floats:
        x = (np.asarray(columns) - self.reference[0]) / self.scale
        return self._height(np.asarray(pull) - _offset(pull), x) * self.scale

    def _height(self, angle: Floats, x: Floats) -> Floats:
        speed = self.speed(angle)
        forward, upward = speed * np.cos(angle), speed * np.sin(angle)
        return np.asarray(-0.5 / (forward * forward) * x * x + upward / forward * x)


def _offset(angle: ArrayLike) -> Floats:
    above = np.searchsorted(_KNOTS, angle)
    is_on_knot = _KNOTS[np.minimum(above, len(_KNOTS) - 1)] == angle
    # Below the first knot, index -1 gives the steepest row's offset, which is what Java uses there.
    return np.where(is_on_knot, _OFFSETS[-1], _OFFSETS[above - 1])


def _to_int(value: Floats) -> int:
    """Java's conversion: towards zero, saturating, and 0 for NaN."""
    return int(np.clip(np.nan_to_num(value), -_INT_MAX - 1, _INT_MAX))

"""What a `Predictor` has learnt of the simulation's errors, and how sure that is."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from learner.ber.regression import Precisions, Regressor
from planner.ber.targets import Candidate, Features
from planner.ber.tree import Kind
from world.camera import Floats
from world.forecast import Forecast
from world.scene import Bird

SIZE = 8 + len(Bird) + len(Kind)

_POINTS = 10_000
_WEIGHT = 1000


class SimulatedShot(NamedTuple):
    bird: Bird
    forecast: Forecast
    target: Candidate | None


class Estimate(NamedTuple):
    points: float
    spread: float
    """The standard deviation of the real points."""
    doubt: float
    """The part of that which more real shots like this one would remove: the bonus for exploring it."""


@dataclass
class Correction:
    """It learns only the simulation's error, so with no data the simulation stands."""

    regressor: Regressor = field(default_factory=lambda: Regressor.blank(SIZE))
    precisions: Precisions = field(default=Precisions(prior=1000**-2, noise=5000**-2))

    def learn(self, shot: SimulatedShot, points: float) -> None:
        self.regressor.update(_row(shot), points - shot.forecast.points)

    def estimate(self, shot: SimulatedShot) -> Estimate:
        row = _row(shot)
        points = shot.forecast.points + row @ self.regressor.mean(self.precisions)
        variance = self.regressor.variance(row[None], self.precisions)[0]
        doubt = math.sqrt(max(0, variance - 1 / self.precisions.noise))
        return Estimate(max(0, float(points)), math.sqrt(variance), doubt)


def _row(shot: SimulatedShot) -> Floats:
    forecast, target = shot.forecast, shot.target
    weight, weight_above, distance = target.features if target else Features(0, 0, 1)
    summary = (
        forecast.points / _POINTS,
        forecast.spread / _POINTS,
        forecast.kill_chance,
        forecast.clear_chance,
    )
    node = (math.log1p(weight / _WEIGHT), math.log1p(weight_above / _WEIGHT) / 3, 1 - distance)
    kinds = (target is not None and target.kind is kind for kind in Kind)
    return np.array([1, *summary, *node, *(shot.bird is bird for bird in Bird), *kinds], dtype=np.float64)

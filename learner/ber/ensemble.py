"""AngryBER's ensemble: one regressor for each bird and kind of node, chosen among as a bandit's arms."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from learner.ber import basis
from learner.ber.regression import Precisions, Regressor, fit_precisions
from planner.ber.targets import Candidate, Features
from planner.ber.tree import Kind
from world.camera import Floats
from world.scene import Bird

EXPLORATION = 3000
MODELS = [(bird, kind) for bird in Bird for kind in Kind]


@dataclass(frozen=True, slots=True)
class Observation:
    """The points that one shot earned."""

    bird: Bird
    kind: Kind
    features: Features
    points: float
    shot_id: str = ""
    """Set for a shot that can be met again, in a recording or a file, so that it counts only once."""


@dataclass
class Ensemble:
    regressors: dict[tuple[Bird, Kind], Regressor] = field(
        default_factory=lambda: {model: Regressor.blank(basis.SIZE) for model in MODELS}
    )
    precisions: Precisions = field(default=Precisions(prior=10_000**-2, noise=6_000**-2))
    shot_ids: set[str] = field(default_factory=set)
    given_ids: set[str] = field(default_factory=set)
    """The shots that training has been given, even if the weights did not take them."""

    @property
    def shots(self) -> int:
        return sum(regressor.count for regressor in self.regressors.values())

    def learn(self, observation: Observation) -> None:
        if observation.shot_id in self.shot_ids:
            return
        if observation.shot_id:
            self.shot_ids.add(observation.shot_id)
        self.regressors[observation.bird, observation.kind].update(
            basis.basis(observation.features)[0], observation.points
        )

    def fit_precisions(self) -> None:
        self.precisions = fit_precisions(list(self.regressors.values()), self.precisions)

    def expected_points(self, bird: Bird, candidates: Sequence[Candidate]) -> Floats:
        rows = basis.basis([candidate.features for candidate in candidates])
        weights = [self.regressors[bird, candidate.kind].mean(self.precisions) for candidate in candidates]
        return np.asarray((rows * np.reshape(weights, rows.shape)).sum(axis=1))

    def exploration_bonus(self, bird: Bird, kind: Kind) -> float:
        """UCB's bonus: the less a model has been used, the more it is worth trying."""
        count = self.regressors[bird, kind].count
        return EXPLORATION * math.sqrt(2 * math.log(self.shots) / count) if count else math.inf

"""Trains AngryBER's ensemble by self-play on random scenes.

Self-play goes in batches, which can be spread over any number of cores with the same result: all of a batch
plays with the weights from before it, and its observations are then learnt in order.
"""

import copy
import functools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from arena.variation import hidden_physics
from client.agent import Decision, Turn
from client.agents.ber import BerAgent
from lab.levels.random_scenes import random_scene
from lab.practice.simulated_round import SimulatedRound
from lab.workers import Mapper
from learner.ber.basis import basis
from learner.ber.ensemble import Ensemble, Observation
from learner.ber.regression import Precisions, Regressor
from planner.ber.tree import Kind
from world.camera import Floats
from world.constants import Physics
from world.scene import Bird

_REFIT_EVERY = 500
"""Local shots."""
_EXPLORING, _VARIATION = 0.1, 0.5
_ATTEMPTS_IN_A_JOB, _SHOTS_IN_A_JOB = 4, 12
_MOST_JOBS = 64
_GROWTH = 0.25
"""A batch adds at most this share to the shots that are known, so that it never plays with stale weights."""


def with_local_play(
    start: Ensemble,
    real: Sequence[Observation],
    physics: Physics,
    shots: int,
    seed: int | None,
    mapper: Mapper,
) -> Ensemble:
    """`start` itself, if the `real` shots would be predicted worse."""
    trained = copy.deepcopy(start)
    train_locally(trained, physics, shots, seed, mapper)
    return start if squared_error(trained, real) > squared_error(start, real) else trained


def squared_error(ensemble: Ensemble, shots: Sequence[Observation]) -> float:
    """Each shot is predicted as if the ensemble had not learnt it."""
    total, precisions = 0.0, ensemble.precisions
    for model, regressor in ensemble.regressors.items():
        if own := [it for it in shots if (it.bird, it.kind) == model]:
            rows = basis([it.features for it in own])
            misses = rows @ regressor.mean(precisions) - [it.points for it in own]
            # The leverage is how far a shot has pulled its own prediction towards itself.
            leverages = precisions.noise * regressor.variance(rows, precisions) - 1
            are_learnt = [it.shot_id in ensemble.shot_ids for it in own]
            total += float(np.square(misses / (1 - leverages * are_learnt)).sum())
    return total


def train_locally(
    ensemble: Ensemble, physics: Physics, shots: int, seed: int | None, mapper: Mapper | None = None
) -> None:
    """Changes `ensemble`."""
    mapper = mapper or Mapper(cores=1)
    observations = _self_play(ensemble, physics, shots, seed, mapper)
    for number, observation in enumerate(mapper.track(observations, shots, "local shots"), 1):
        ensemble.learn(observation)
        if number % _REFIT_EVERY == 0:
            ensemble.fit_precisions()
    ensemble.fit_precisions()


class _Explorer(BerAgent):
    """Now and then shoots at the kind that it knows least, which UCB drops after a poor start."""

    def __init__(self, ensemble: Ensemble, chance: random.Random) -> None:
        super().__init__(ensemble)
        self._chance = chance

    def shoot(self, turn: Turn) -> Decision:
        decision = super().shoot(turn)
        if not decision.options or self._chance.random() > _EXPLORING:
            return decision
        options = self._chance.sample(decision.options, len(decision.options))
        uses = {
            it: self.ensemble.regressors[turn.bird, it.candidate.kind].count for it in options if it.candidate
        }
        chosen = min(uses, key=uses.__getitem__)
        return replace(decision, shot=chosen.shot, chosen=chosen)


@dataclass(slots=True)
class _Solved(Regressor):
    """A regressor without its statistics, which are a hundred times the size of its weights."""

    weights: Floats = field(kw_only=True)

    def mean(self, precisions: Precisions) -> Floats:
        return self.weights


@dataclass
class _Frozen(Ensemble):
    observations: list[Observation] = field(default_factory=list)

    def learn(self, observation: Observation) -> None:
        self.observations.append(observation)


def _self_play(
    ensemble: Ensemble, physics: Physics, shots: int, seed: int | None, mapper: Mapper
) -> Iterator[Observation]:
    """Each batch plays with `ensemble` as the caller has left it by then."""
    chance, nothing = random.Random(seed), np.empty(0)
    while shots > 0:
        solved: dict[tuple[Bird, Kind], Regressor] = {
            model: _Solved(nothing, nothing, count=it.count, weights=it.mean(ensemble.precisions))
            for model, it in ensemble.regressors.items()
        }
        jobs = min(_MOST_JOBS, math.ceil(min(shots, 1 + _GROWTH * ensemble.shots) / _SHOTS_IN_A_JOB))
        seeds = [chance.getrandbits(64) for _ in range(jobs)]
        for observations in mapper(functools.partial(_play, solved, physics), seeds):
            yield from observations[: max(0, shots)]
            shots -= len(observations)


def _play(regressors: dict[tuple[Bird, Kind], Regressor], physics: Physics, seed: int) -> list[Observation]:
    """Each attempt is on a new level under new physics."""
    frozen, chance = _Frozen(regressors), random.Random(seed)
    agent = _Explorer(frozen, chance)
    for _ in range(_ATTEMPTS_IN_A_JOB):
        scene, game = random_scene(chance), hidden_physics(chance, _VARIATION, physics)
        SimulatedRound(agent, [scene], chance.getrandbits(32), physics=game).attempt()
    return frozen.observations

"""`ber`'s practice on random scenes. It skips the pixels and the socket, so it is no measure of a round.

It goes in waves, which can be spread over any number of cores with the same result: all of a wave plays
with the weights from before it, and its observations are then learnt in order.
"""

import functools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from client.agent import Agent, Attempt, Decision, Outcome, Turn, decide
from client.agents.ber import BerAgent
from lab.levels.random_scenes import random_scene
from lab.workers import Mapper
from learner.ber.ensemble import Ensemble, Observation
from learner.ber.regression import Precisions, Regressor
from planner.ber.tree import Kind
from world.camera import Floats
from world.constants import POINTS_PER_UNUSED_BIRD, Physics
from world.physics import Simulation
from world.scene import Bird, Scene
from world.tuning import varied

_EXPLORING = 0.1
_ATTEMPTS_IN_A_JOB, _SHOTS_IN_A_JOB = 4, 12
_MOST_JOBS = 64
_GROWTH = 0.25
"""A wave adds at most this share to the shots that are known, so that it never plays with stale weights."""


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


def observations_of_play(
    ensemble: Ensemble, physics: Physics, shots: int, seed: int | None, mapper: Mapper
) -> Iterator[Observation]:
    """Each wave plays with `ensemble` as the caller has left it by then."""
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
        attempt_level(agent, random_scene(chance), varied(physics, chance))
    return frozen.observations


def attempt_level(agent: Agent, scene: Scene, physics: Physics, learns: bool = True) -> Attempt:
    shots: tuple[Outcome, ...] = ()
    with Simulation(scene, physics) as simulation:
        while scene.birds and scene.pigs:
            decision, points = decide(agent, Turn(scene, math.inf, shots=shots)), simulation.points
            simulation.play(scene.birds[0], decision.shot)
            after = replace(scene, birds=scene.birds[1:], bodies=tuple(simulation.bodies().values()))
            shots += (Outcome(1, scene, decision, simulation.points - points, after, id=""),)
            if learns:
                agent.learn(shots[-1])
            scene = after
        score = 0 if scene.pigs else simulation.points + POINTS_PER_UNUSED_BIRD * len(scene.birds)
    return Attempt(shots, not scene.pigs, score)

"""Local play in waves, which can be spread over any number of cores with the same result.

All of a wave plays with the weights from before it, and its lessons are then learnt in order.
"""

import functools
import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from lab.practice import practise
from lab.workers import Mapper
from learner.ensemble import Ensemble, Lesson
from learner.regression import Precisions, Regressor
from planner.tree import Kind
from world.camera import Floats
from world.constants import Physics
from world.scene import Bird

_ATTEMPTS_IN_A_JOB, _SHOTS_IN_A_JOB = 4, 12
_MOST_JOBS = 64
_GROWTH = 0.25
"""A wave adds at most this share to the shots that are known, so that it never plays with stale weights."""


@dataclass(slots=True)
class _Solved(Regressor):
    """A regressor without its statistics, which are a hundred times the size of its weights."""

    weights: Floats = field(kw_only=True)

    def mean(self, precisions: Precisions) -> Floats:
        return self.weights


@dataclass
class _Frozen(Ensemble):
    lessons: list[Lesson] = field(default_factory=list)

    def learn(self, lesson: Lesson) -> None:
        self.lessons.append(lesson)


def lessons_of_play(
    ensemble: Ensemble, physics: Physics, shots: int, seed: int | None, mapper: Mapper
) -> Iterator[Lesson]:
    """Each wave plays with `ensemble` as the caller has left it by then."""
    chance, nothing = random.Random(seed), np.empty(0)
    while shots > 0:
        solved: dict[tuple[Bird, Kind], Regressor] = {
            model: _Solved(nothing, nothing, count=it.count, weights=it.mean(ensemble.precisions))
            for model, it in ensemble.regressors.items()
        }
        jobs = min(_MOST_JOBS, math.ceil(min(shots, 1 + _GROWTH * ensemble.shots) / _SHOTS_IN_A_JOB))
        seeds = [chance.getrandbits(64) for _ in range(jobs)]
        for lessons in mapper(functools.partial(_play, solved, physics), seeds):
            yield from lessons[: max(0, shots)]
            shots -= len(lessons)


def _play(regressors: dict[tuple[Bird, Kind], Regressor], physics: Physics, seed: int) -> list[Lesson]:
    frozen = _Frozen(regressors)
    list(itertools.islice(practise(frozen, physics, seed), _ATTEMPTS_IN_A_JOB))
    return frozen.lessons

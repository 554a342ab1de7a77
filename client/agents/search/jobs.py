"""The simulations that workers run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from random import Random
from statistics import fmean
from typing import NamedTuple

from learner.value.improvement import ExpectedImprovement, near_miss
from learner.value.model import ValueEstimate, shipped_value_model
from planner.mcts.budget import Budget
from planner.mcts.player import Player
from planner.mcts.settings import Modules, Tuning
from planner.shots.positions import Position, ShotModel
from world.constants import Physics
from world.engines import engine_of
from world.flight import Shot
from world.forecast import WorldModel
from world.scene import Scene
from world.tuning import with_constants

_OUTCOMES, _JOBS_IN_A_TREE, _CHECKS = 3, 3, 5

_TUNING = Tuning(simulation_steps=0, action_widening=0.8, outcome_widening=0.7, most_retries=2)
_EXPLORATION = 0.1
"""UCT's Cp, as a share of the position's worth."""
_GREATEST_RATIO = 3.0

engine_of(Physics().engine)  # imported now, so that a worker is warm before its first job

Constants = tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class Question:
    """Which shot gains most from here?"""

    scene: Scene
    points: int
    improvement: ExpectedImprovement
    constants: Constants
    modules: Modules | None

    def worth(self, position: Position, sees_shelter: bool = True) -> float:
        return self.improvement.gain(shipped_value_model().estimate(position, sees_shelter)).points


def rollouts_in_a_job(scene: Scene) -> int:
    """So that a job is brief on a level of any size."""
    return max(1, min(16, 600 // len(scene.bodies)))


def tree_steps(scene: Scene) -> int:
    return _JOBS_IN_A_TREE * rollouts_in_a_job(scene)


def rollouts_in_a_plan(scene: Scene) -> int:
    return _OUTCOMES + tree_steps(scene) + _CHECKS


class Sample(NamedTuple):
    estimate: ValueEstimate
    points: int


class Lookahead(NamedTuple):
    ratio: float
    """What the plan for the next birds gains, over what the value model promised."""
    follow_up: Shot
    gain: float


def try_shots(question: Question, trials: Sequence[tuple[Shot, int]]) -> list[Sample]:
    """Each shot comes with the seed of its luck."""
    model, start = _set_up(question)
    ends = (model.step(start, shot, Random(seed)) for shot, seed in trials)
    return [Sample(_estimate(start, end), end.points - start.points) for end in ends]


def _estimate(start: Position, end: Position) -> ValueEstimate:
    values = shipped_value_model()
    if end.scene.pigs and not end.scene.birds:
        return near_miss(values.estimate(Position(replace(end.scene, birds=start.scene.birds), end.points)))
    return values.estimate(end)


def look_ahead(question: Question, shot: Shot, follow_ups: Sequence[Shot], seed: int) -> Lookahead | None:
    """Plans the other birds from one outcome of the shot. None if nothing is left to plan for.

    `follow_ups` did well after other outcomes, and are tried first.
    """
    (model, start), chance = _set_up(question), Random(seed)
    ends = [end for _ in range(_OUTCOMES) if not (end := model.step(start, shot, chance)).is_over]
    promises = [question.worth(end) for end in ends]
    if sum(promises) < 1:
        return None
    # A poor outcome would be given up, so the good ones matter.
    ((end, promise),) = chance.choices(list(zip(ends, promises, strict=True)), promises)
    follow_up = plan(question, replace(end, hints=follow_ups), seed)
    # With new luck, since the tree's own mean flatters its choice.
    gain = fmean(question.worth(model.step(end, follow_up, chance)) for _ in range(_CHECKS))
    return Lookahead(min(_GREATEST_RATIO, gain / promise), follow_up, gain)


def plan(question: Question, position: Position, seed: int) -> Shot:
    """The first shot of what Meta MCTS plans for the birds that are left."""
    player = Player(
        _model(question.constants),
        partial(question.worth, sees_shelter=False),
        question.modules or Modules(),
        heuristics={"exposed pigs": question.worth},
        tuning=replace(_TUNING, exploration=_EXPLORATION * question.worth(position)),
        seed=seed,
    )
    return player.act(position, Budget(steps=tree_steps(question.scene)))


def _set_up(question: Question) -> tuple[ShotModel, Position]:
    return _model(question.constants), _position(question.scene, question.points)


@lru_cache(maxsize=32)
def _model(constants: Constants) -> ShotModel:
    return ShotModel(WorldModel(with_constants(Physics(), dict(constants))))


_position = lru_cache(maxsize=32)(Position)
"""Kept, since each holds its layout for the engine."""

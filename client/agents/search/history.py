"""What earlier attempts at a level say about a position."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from client.agent import Attempt, Outcome
from client.agents.search.bandit import Precedent
from client.agents.search.jobs import Question
from client.round.scoreboard import have_same_pigs
from learner.value.improvement import Continuation, ExpectedImprovement, learnt_improvement
from learner.value.model import ValueEstimate, shipped_value_model
from planner.shots.positions import Position
from world.constants import POINTS_PER_PIG
from world.flight import Shot
from world.scene import Scene

_SAME_COUNT, _SAME_SHARE = 2, 0.12
"""Vision may split or fuse a few blocks."""
_SAME_PLACE = 1.0
_ENDING = 0.25


def is_alike(one: Scene, other: Scene) -> bool:
    return (
        one.birds == other.birds
        and abs(len(one.bodies) - len(other.bodies)) <= max(_SAME_COUNT, _SAME_SHARE * len(one.bodies))
        and have_same_pigs(one, other)
        and _have_same_places(one, other)
    )


def _have_same_places(one: Scene, other: Scene) -> bool:
    """For nearly every body. The parts of a split block have their centres within the whole."""
    ones, others = one.bodies, other.bodies
    gaps = np.abs(np.subtract.outer(*([complex(it.x, it.y) for it in side] for side in (ones, others))))
    sizes = np.maximum.outer(*([max(it.width, it.height) for it in side] for side in (ones, others)))
    is_same = np.equal.outer(*(np.array([it.material for it in side], str) for side in (ones, others)))
    matches = is_same & (gaps < np.maximum(_SAME_PLACE, sizes / 2))
    strays = max((~matches.any(axis=axis)).sum() for axis in (0, 1))
    return bool(strays <= math.ceil(_SAME_SHARE * max(len(ones), len(others))))


def improvement_after(attempts: Sequence[Attempt], best: int) -> ExpectedImprovement:
    continuations = [
        Continuation(estimate, len(attempt.shots) - number, attempt.won, wreckage_of(outcome))
        for attempt in map(_as_seen, attempts)
        for number, outcome in enumerate(attempt.shots)
        if (estimate := shipped_value_model().estimate(Position(outcome.before))).odds
    ]
    return learnt_improvement(best, continuations)


def wreckage_of(outcome: Outcome) -> int | None:
    """Its points other than those for pigs. A shot that ended the attempt shows no scene to count them in."""
    if outcome.after is None or outcome.points is None:
        return None
    return outcome.points - POINTS_PER_PIG * (len(outcome.before.pigs) - len(outcome.after.pigs))


def precedents(question: Question, attempts: Sequence[Attempt]) -> list[Precedent]:
    """Each is worth mostly what the position that it left would be worth now, and partly how that ended."""
    found, gain = [], question.improvement.gain
    for attempt, number in _shots_from(question.scene, attempts):
        outcome = attempt.shots[number]
        is_last, before = outcome is attempt.shots[-1], sum(it.points or 0 for it in attempt.shots[:number])
        final_score = question.points + attempt.score - before
        worth = gain(ValueEstimate(final_score, pigs=0, birds=0)).points if attempt.won else 0
        is_lost = _is_lost(attempt)
        has_ending = is_lost or attempt.score > 0
        if outcome.after and outcome.after.pigs and outcome.points is not None:
            left = shipped_value_model().estimate(Position(outcome.after, question.points + outcome.points))
            share = _ENDING * has_ending
            worth = share * worth + (1 - share) * gain(left).points
        elif not has_ending:
            continue
        found.append(Precedent(outcome.shot, worth, attempt.won, is_last and is_lost))
    return found


def what_worked(scene: Scene, attempts: Sequence[Attempt]) -> list[Shot]:
    """This bird's shots in the best attempts."""
    ranked = sorted(attempts, key=lambda it: -it.score)[:8]
    return [it.shot for attempt in ranked for it in attempt.shots if it.before.birds == scene.birds]


def _shots_from(scene: Scene, attempts: Sequence[Attempt]) -> Iterator[tuple[Attempt, int]]:
    for attempt in map(_as_seen, attempts):
        for number, outcome in enumerate(attempt.shots):
            if is_alike(scene, outcome.before):
                yield attempt, number


def _as_seen(attempt: Attempt) -> Attempt:
    """Without a last shot that was still in the air when the connection dropped."""
    is_cut_off = any(it.points is None and it.after is None for it in attempt.shots[-1:])
    return replace(attempt, shots=attempt.shots[:-1]) if is_cut_off and not attempt.won else attempt


def _is_lost(attempt: Attempt) -> bool:
    """One that was given up or broken off still had birds."""
    last = attempt.shots[-1]
    return not (attempt.won or (last.after.birds if last.after else last.before.birds[1:]))

"""A bandit whose arms are shots: the promising ones get more rollouts, and the best on average is fired."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from client.agents.search.jobs import Lookahead, Sample
from learner.value.improvement import ExpectedImprovement
from world.flight import Shot

_MOST_ARMS = 160
_MOST_SAMPLES = 100
"""The error of the model is then far greater than that of the mean."""
_PRIOR_WEIGHT = 3.0
"""A shot is taken to be average until it has had more than this many rollouts."""
_LOOKAHEAD_PRIOR_WEIGHT = 4.0
_MODEL_WORTH = 3.0
"""In real shots: all the rollouts of a shot together count as this many."""
_TIE = 1e-12
"""Of equal shots the best tested leads. If rounding errors chose, each would be proven in turn."""
_UNCHANGED = 0.9
"""The likeness of shots that differ by little more than the game's own noise."""
_SAME_ANGLE, _SAME_TAP, _SAME_POWER = math.radians(0.4), 0.12, 0.01


@dataclass(frozen=True, slots=True)
class Precedent:
    """A real shot from a position like this one."""

    shot: Shot
    gain: float
    led_to_a_win: bool
    is_dead_end: bool
    """It spent the last bird and lost. Leaving these out is enough never to repeat a loss."""


@dataclass(slots=True, eq=False)
class Arm:
    shot: Shot
    asked: int = 0
    samples: list[Sample] = field(default_factory=list)
    total: float = 0
    """Of the samples' gains."""
    squares: float = 0
    unfinished: float = 0
    """The part of `total` that depends on later birds."""
    lookaheads_asked: int = 0
    lookaheads: list[Lookahead] = field(default_factory=list)
    real_weight: float = 0
    real_total: float = 0
    is_barred: bool = False

    def count(self, sample: Sample, improvement: ExpectedImprovement) -> None:
        gain = improvement.gain(sample.estimate).points
        self.total += gain
        self.squares += gain**2
        self.unfinished += gain * bool(sample.estimate.pigs)

    def recount(self, improvement: ExpectedImprovement) -> None:
        self.total = self.squares = self.unfinished = 0
        for sample in self.samples:
            self.count(sample, improvement)


class ShotBandit:
    def __init__(self, improvement: ExpectedImprovement) -> None:
        self.arms: dict[Shot, Arm] = {}
        self._improvement = improvement
        self._precedents: Sequence[Precedent] = ()
        self._prior = Arm(Shot(0))
        """The first samples of the first shots, for what an average one gains."""
        self._lookaheads, self._ratio_total = 1, 1.0

    def ask(self, shot: Shot) -> Arm:
        """Counts a rollout that is under way."""
        if shot not in self.arms:
            self._weigh_precedents(self.arms.setdefault(shot, Arm(shot)))
        self.arms[shot].asked += 1
        return self.arms[shot]

    def take(self, arms: Sequence[Arm], samples: Sequence[Sample]) -> None:
        for arm, sample in zip(arms, samples, strict=True):
            is_prior = not arm.samples and len(self._prior.samples) < _MOST_ARMS
            for taker in (arm, self._prior) if is_prior else (arm,):
                taker.samples.append(sample)
                taker.count(sample, self._improvement)
        if len(self.arms) > _MOST_ARMS:
            waiting = [it for it in self.arms.values() if not it.samples]
            kept = (*self.leaders(_MOST_ARMS // 4), *self.contenders(_MOST_ARMS // 2), *waiting)
            self.arms = {it.shot: it for it in kept}

    def take_lookahead(self, arm: Arm, lookahead: Lookahead | None) -> None:
        if lookahead:
            arm.lookaheads.append(lookahead)
            self._lookaheads, self._ratio_total = self._lookaheads + 1, self._ratio_total + lookahead.ratio

    def revalue(self, improvement: ExpectedImprovement, precedents: Sequence[Precedent]) -> None:
        """The rollouts still hold after a real attempt, but not what they are worth."""
        is_new_goal, self._improvement, self._precedents = (
            improvement.best != self._improvement.best,
            improvement,
            precedents,
        )
        for arm in (self._prior, *self.arms.values()):
            arm.recount(improvement)
            self._weigh_precedents(arm)
            if is_new_goal:
                arm.lookaheads, arm.lookaheads_asked = [], 0
        if is_new_goal:
            self._lookaheads, self._ratio_total = 1, 1.0

    @property
    def has_all_answers(self) -> bool:
        return all(it.samples for it in self.arms.values())

    def leaders(self, count: int) -> list[Arm]:
        return heapq.nlargest(
            count, self._playable(), key=lambda it: self.gain(it) * (1 + _TIE * len(it.samples))
        )

    def contenders(self, count: int) -> list[Arm]:
        """Those that may yet turn out to be the best."""
        unsure = (it for it in self._playable() if it.asked < _MOST_SAMPLES)
        return heapq.nlargest(count, unsure, key=self._upper_bound)

    def gain(self, arm: Arm, prior_weight: float = _PRIOR_WEIGHT) -> float:
        total = arm.total + arm.unfinished * (self._plan_factor(arm) - 1)
        simulated = (total + prior_weight * self._average) / (len(arm.samples) + prior_weight)
        return (_MODEL_WORTH * simulated + arm.real_total) / (_MODEL_WORTH + arm.real_weight)

    def _playable(self) -> Iterator[Arm]:
        return (it for it in self.arms.values() if it.samples and not it.is_barred)

    @property
    def _average(self) -> float:
        return self._prior.total / max(1, len(self._prior.samples))

    def _upper_bound(self, arm: Arm) -> float:
        average, count = self._average, len(arm.samples)
        scatter = math.sqrt(max(0, (arm.squares - 2 * average * arm.total) / count + average**2))
        return self.gain(arm, prior_weight=1) + scatter / math.sqrt(arm.asked + 1)

    def _plan_factor(self, arm: Arm) -> float:
        """A small tree plans worse than the real search will, so only the differences between shots count."""
        if not arm.lookaheads:
            return 1
        ratios = sum(it.ratio for it in arm.lookaheads) * self._lookaheads / self._ratio_total
        return (ratios + _LOOKAHEAD_PRIOR_WEIGHT) / (len(arm.lookaheads) + _LOOKAHEAD_PRIOR_WEIGHT)

    def _weigh_precedents(self, arm: Arm) -> None:
        alike = [(likeness(arm.shot, it.shot), it) for it in self._precedents]
        arm.real_weight = sum(weight for weight, _ in alike)
        arm.real_total = sum(weight * it.gain for weight, it in alike)
        same = [it for weight, it in alike if weight > _UNCHANGED]
        arm.is_barred = any(it.is_dead_end for it in same) and not any(it.led_to_a_win for it in same)


def likeness(one: Shot, other: Shot) -> float:
    """From 1 for the same shot down to 0."""
    gap = math.hypot(
        (one.angle - other.angle) / _SAME_ANGLE,
        (one.tap - other.tap) / _SAME_TAP,
        (one.power - other.power) / _SAME_POWER,
    )
    return math.exp(-(gap**2) / 2)

"""Shots in a race for rollouts: the promising ones get more, and the best on average wins."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from client.agents.search.jobs import Lookahead, Sample
from learner.stakes import Stakes
from world.flight import Shot

_MOST_RUNNERS = 160
_MOST_SAMPLES = 100
"""The error of the model is then far greater than that of the mean."""
_DOUBT = 3.0
"""A shot is taken to be average until it has had more than this many rollouts."""
_LOOKAHEAD_DOUBT = 4.0
_MODEL_WORTH = 3.0
"""In real shots: all the rollouts of a shot together count as this many."""
_UNCHANGED = 0.9
"""The likeness of shots that differ by little more than the game's own noise."""
_SAME_ANGLE, _SAME_TAP = math.radians(0.4), 0.12


@dataclass(frozen=True, slots=True)
class Precedent:
    """A real shot from a position like this one."""

    shot: Shot
    gain: float
    led_to_a_win: bool
    is_dead_end: bool
    """It was a lost attempt's last. Leaving these out is enough never to repeat a failure."""


@dataclass(slots=True, eq=False)
class Runner:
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

    def count(self, sample: Sample, stakes: Stakes) -> None:
        gain = stakes.gain(sample.prospect).points
        self.total += gain
        self.squares += gain**2
        self.unfinished += gain * bool(sample.prospect.pigs)

    def recount(self, stakes: Stakes) -> None:
        self.total = self.squares = self.unfinished = 0
        for sample in self.samples:
            self.count(sample, stakes)


class Race:
    def __init__(self, stakes: Stakes) -> None:
        self.runners: dict[Shot, Runner] = {}
        self._stakes = stakes
        self._precedents: Sequence[Precedent] = ()
        self._crowd = Runner(Shot(0))
        """The first samples of the first shots, for what an average one gains."""
        self._lookaheads, self._ratio_total = 1, 1.0

    def ask(self, shot: Shot) -> Runner:
        """Counts a rollout that is under way."""
        if shot not in self.runners:
            self._weigh_precedents(self.runners.setdefault(shot, Runner(shot)))
        self.runners[shot].asked += 1
        return self.runners[shot]

    def take(self, runners: Sequence[Runner], samples: Sequence[Sample]) -> None:
        for runner, sample in zip(runners, samples, strict=True):
            is_crowd = not runner.samples and len(self._crowd.samples) < _MOST_RUNNERS
            for taker in (runner, self._crowd) if is_crowd else (runner,):
                taker.samples.append(sample)
                taker.count(sample, self._stakes)
        if len(self.runners) > _MOST_RUNNERS:
            waiting = [it for it in self.runners.values() if not it.samples]
            kept = (*self.leaders(_MOST_RUNNERS // 4), *self.hopefuls(_MOST_RUNNERS // 2), *waiting)
            self.runners = {it.shot: it for it in kept}

    def take_lookahead(self, runner: Runner, lookahead: Lookahead | None) -> None:
        if lookahead:
            runner.lookaheads.append(lookahead)
            self._lookaheads, self._ratio_total = self._lookaheads + 1, self._ratio_total + lookahead.ratio

    def revalue(self, stakes: Stakes, precedents: Sequence[Precedent]) -> None:
        """The rollouts still hold after a real attempt, but not what they are worth."""
        is_new_goal, self._stakes, self._precedents = stakes.best != self._stakes.best, stakes, precedents
        for runner in (self._crowd, *self.runners.values()):
            runner.recount(stakes)
            self._weigh_precedents(runner)
            if is_new_goal:
                runner.lookaheads, runner.lookaheads_asked = [], 0
        if is_new_goal:
            self._lookaheads, self._ratio_total = 1, 1.0

    def forget_most(self) -> None:
        for runner in self.runners.values():
            del runner.samples[: len(runner.samples) * 2 // 3]
            del runner.lookaheads[: len(runner.lookaheads) // 2]
            runner.asked, runner.lookaheads_asked = len(runner.samples), len(runner.lookaheads)
            runner.recount(self._stakes)

    @property
    def has_all_answers(self) -> bool:
        return all(it.samples for it in self.runners.values())

    def leaders(self, count: int) -> list[Runner]:
        return heapq.nlargest(count, self._in_the_race(), key=self.gain)

    def hopefuls(self, count: int) -> list[Runner]:
        """Those that may yet turn out to be the best."""
        unsure = (it for it in self._in_the_race() if it.asked < _MOST_SAMPLES)
        return heapq.nlargest(count, unsure, key=self._hope)

    def gain(self, runner: Runner, doubt: float = _DOUBT) -> float:
        total = runner.total + runner.unfinished * (self._plan_factor(runner) - 1)
        simulated = (total + doubt * self._average) / (len(runner.samples) + doubt)
        return (_MODEL_WORTH * simulated + runner.real_total) / (_MODEL_WORTH + runner.real_weight)

    def _in_the_race(self) -> Iterator[Runner]:
        return (it for it in self.runners.values() if it.samples and not it.is_barred)

    @property
    def _average(self) -> float:
        return self._crowd.total / max(1, len(self._crowd.samples))

    def _hope(self, runner: Runner) -> float:
        average, count = self._average, len(runner.samples)
        scatter = math.sqrt(max(0, (runner.squares - 2 * average * runner.total) / count + average**2))
        return self.gain(runner, doubt=1) + scatter / math.sqrt(runner.asked + 1)

    def _plan_factor(self, runner: Runner) -> float:
        """A small tree plans worse than the real search will, so only the differences between shots count."""
        if not runner.lookaheads:
            return 1
        ratios = sum(it.ratio for it in runner.lookaheads) * self._lookaheads / self._ratio_total
        return (ratios + _LOOKAHEAD_DOUBT) / (len(runner.lookaheads) + _LOOKAHEAD_DOUBT)

    def _weigh_precedents(self, runner: Runner) -> None:
        alike = [(likeness(runner.shot, it.shot), it) for it in self._precedents]
        runner.real_weight = sum(weight for weight, _ in alike)
        runner.real_total = sum(weight * it.gain for weight, it in alike)
        same = [it for weight, it in alike if weight > _UNCHANGED]
        runner.is_barred = any(it.is_dead_end for it in same) and not any(it.led_to_a_win for it in same)


def likeness(one: Shot, other: Shot) -> float:
    """From 1 for the same shot down to 0."""
    gap = math.hypot((one.angle - other.angle) / _SAME_ANGLE, (one.tap - other.tap) / _SAME_TAP)
    return math.exp(-(gap**2) / 2)

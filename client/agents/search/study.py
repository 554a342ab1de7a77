"""The search of one position: which simulations to run next, and what they have shown."""

import itertools
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from random import Random

from client.agents.search import jobs
from client.agents.search.bandit import Arm, Precedent, ShotBandit
from client.agents.search.jobs import Lookahead, Question
from client.workers import Job
from planner.shots.sampling import ShotSampler
from world.constants import Flight
from world.flight import Shot

_FIRST_SWEEP = 48
_NEW_SHARE, _NEAR_SHARE = 0.35, 0.2
_FINALISTS = 6
_LAST_RIVALS, _PROOF = 2, 12
_OWN_PLANS, _SHARED_PLANS = 10, 4
_ROLLOUTS_BEFORE_PLANS = 600
_PLANNING_SHARE = 0.4
"""Of the rollouts after those."""


class Study:
    def __init__(self, question: Question, flight: Flight, hints: Iterable[Shot], chance: Random) -> None:
        """`hints` are tried first."""
        self.question, self.bandit = question, ShotBandit(question.improvement)
        self.rollouts = 0
        self._planning_rollouts = 0
        self._job_size = jobs.rollouts_in_a_job(question.scene)
        self._plan_size = jobs.rollouts_in_a_plan(question.scene)
        self._chance, self._luck = chance, chance.getrandbits(32)
        """Every shot's n-th rollout has the seed `_luck + n`, so all meet the same luck."""
        self._can_plan = question.modules is not None and len(question.scene.birds) > 1
        self._sampler = ShotSampler(question.scene, flight)
        self._new = itertools.chain(dict.fromkeys(hints), self._sampler.shots(chance))

    @property
    def thinks_ahead(self) -> bool:
        return self._can_plan and bool(self.question.modules and self.question.modules.preinitialise)

    def renew(self, question: Question, precedents: Sequence[Precedent]) -> None:
        """For the same position. A new score to beat calls for other shots, so the work counts for less."""
        if question.improvement.best != self.question.improvement.best:
            self.rollouts, self._planning_rollouts = min(self.rollouts // 2, _ROLLOUTS_BEFORE_PLANS), 0
        self.question = question
        self.bandit.revalue(question.improvement, precedents)

    def follow_ups(self, arm: Arm) -> list[Shot]:
        """For the next bird, best first: those that were found after this shot, and then after others."""
        others = (it for other in self.bandit.leaders(_FINALISTS) for it in other.lookaheads)
        plans = (*sorted(arm.lookaheads, key=_loss)[:_OWN_PLANS], *sorted(others, key=_loss))
        return list(dict.fromkeys(it.follow_up for it in plans))

    def next_job(self, most: int = sys.maxsize) -> Job:
        """Of at `most` so many rollouts."""
        planning_due = _PLANNING_SHARE * (self.rollouts - _ROLLOUTS_BEFORE_PLANS)
        if self._can_plan and self._planning_rollouts < planning_due and self._plan_size <= most:
            finalists = [it for it in self.bandit.leaders(_FINALISTS) if it.unfinished > it.total / 5]
            if finalists:
                return self.plan_after(min(finalists, key=lambda it: it.lookaheads_asked))
        return self._try(self._next_shots(min(self._job_size, most)))

    def last_job(self, most: int = sys.maxsize) -> Job | None:
        """Until the leader has shown that its lead is more than luck."""
        leaders = self.bandit.leaders(_LAST_RIVALS)
        if self.rollouts < _FIRST_SWEEP or (not leaders and self.bandit.has_all_answers):
            return self.next_job(most)
        if not leaders or leaders[0].asked >= _PROOF:
            return None
        unproven = itertools.cycle(it.shot for it in leaders if it.asked < _PROOF)
        return self._try(list(itertools.islice(unproven, min(_PROOF // 2, self._job_size, most))))

    @property
    def gain(self) -> float | None:
        """Of the best shot so far."""
        return next(map(self.bandit.gain, self.bandit.leaders(1)), None)

    def _try(self, shots: Sequence[Shot]) -> Job:
        self.rollouts += len(shots)
        arms, trials = [], []
        for shot in shots:
            arms.append(arm := self.bandit.ask(shot))
            trials.append((shot, self._luck + arm.asked))
        return Job(
            partial(jobs.try_shots, self.question, trials), partial(self.bandit.take, arms), len(shots)
        )

    def plan_after(self, arm: Arm) -> Job:
        arm.lookaheads_asked += 1
        self.rollouts += self._plan_size
        self._planning_rollouts += self._plan_size
        follow_ups = self.follow_ups(arm)[:_SHARED_PLANS]
        work = partial(jobs.look_ahead, self.question, arm.shot, follow_ups, self._chance.getrandbits(32))
        return Job(work, partial(self.bandit.take_lookahead, arm), self._plan_size)

    def _next_shots(self, count: int) -> Sequence[Shot]:
        leaders = self.bandit.leaders(_FINALISTS) if self.rollouts >= _FIRST_SWEEP else []
        draws = [self._chance.random() if leaders else 0 for _ in range(count)]
        contenders = itertools.cycle(self.bandit.contenders(count // 3 + 1) or leaders)

        def shot_for(draw: float) -> Shot:
            if draw < _NEW_SHARE:
                return next(self._new)
            if draw < _NEW_SHARE + _NEAR_SHARE:
                return self._sampler.near(self._chance.choice(leaders).shot, self._chance)
            return next(contenders).shot

        return [shot_for(draw) for draw in draws]


def _loss(plan: Lookahead) -> float:
    return -plan.gain

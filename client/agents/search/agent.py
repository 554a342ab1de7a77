"""The search agent: what to think about, for how long, and when to leave a level."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from client.agent import Agent, Decision, Outcome, Standing, Turn, Wait
from client.agents.ber import BerAgent
from client.agents.options import AgentOptions
from client.agents.search import history, jobs
from client.agents.search.choice import Choice, choose
from client.agents.search.notes import Notes
from client.agents.search.schedule import Schedule
from client.agents.search.study import Study
from client.workers import Job, JobRunner, usable_cores
from learner.bandits.modules import context_of, module_bandits, shipped_matches
from learner.store.experience import Experience
from learner.store.in_play import ExperienceInPlay
from learner.value.model import shipped_value_model
from planner.aim.fitted import FittedAim
from planner.ber.targets import Targets
from planner.mcts.settings import Modules
from planner.shots.positions import Position
from world.errors import InputError
from world.flight import Shot
from world.plain import plain
from world.scene import Scene
from world.tuning import with_constants

_LONGEST_THOUGHT, _QUICK_THOUGHT, _LAST_JOBS = 5.0, 1.0, 0.6
"""Seconds on the round's clock: for a shot, for whether to give up, and beyond either to prove the leader."""
_MARGIN = 0.4
"""Seconds before the deadline, for choosing among the leaders."""
_SHARE_ON_THE_CLOCK, _SHARE_OF_THE_ROUND = 0.7, 0.05
"""The most that a shot takes of its thinking, and of the time that is left."""
_HIGH_GAIN, _LEAST_CARE = 2000, 0.2
"""A shot that may gain so many points gets all the time, and one that gains nothing this share."""
_ENOUGH_FOR_A_SHOT, _ENOUGH_FOR_AN_OPENING = 2500, 20_000
"""Rollouts."""
_MOST_FOR_PROOF, _SHARE_FOR_PROOF = 24, 0.25
"""Of a shot's counted rollouts, those that are kept back to prove the leader."""
_TREE_HINTS, _PLANNED_HINTS = 8, 12
_PLANS_AHEAD, _SHARE_AHEAD = 16, 0.3
"""While a shot plays out, so many plans for the next are made, in that share of the thinking."""
_LEAST_CREDIT = 0.5
"""Seconds: enough for a plan."""
_MOST_CORES = 16
"""One thread cannot keep more busy."""
_FAIR_HOPE = 4000
"""A first win that is worth so much is never left for a level that has yet to be seen."""
_LUCK = 5.0
"""A search seldom finds more than this many times what the value model promised."""


class _Thought(NamedTuple):
    scene: Scene
    start: float
    study: Study
    targets: Targets


class SearchAgent(Agent):
    def __init__(
        self,
        thinking: float = math.inf,
        cores: int | None = None,
        seed: int | None = None,
        experience: Experience | str | Path | None = None,
    ) -> None:
        """`thinking` limits the seconds for each shot, with those spent while the client waits.

        It learns in memory, and also into `experience` if that is given. With 0 `cores` it starts no worker.
        Where the command counts rollouts, their number takes the place of both `thinking` and `cores`.
        """
        given = AgentOptions.current()
        thinking = given.thinking if thinking == math.inf else plain(thinking)
        cores = 0 if given.rollouts else given.cores if cores is None else plain(cores)
        seed = given.seed if seed is None else plain(seed)
        experience = ExperienceInPlay.of(experience or given.experience)
        if not thinking > 0:
            raise InputError(f"--thinking must be more than 0 seconds, not {thinking}")
        known = experience or Experience()
        self._thinking, self._chance = thinking, Random(seed)
        self._allowance, self._rollouts_at_last_shot = given.rollouts, 0
        self._credit = 0.0
        """Seconds that the shots so far were allowed and did not use, which waits may spend."""
        self._physics = known.physics()
        self._ber = BerAgent(known.ensemble(), experience, partial(FittedAim, flight=self._physics.flight))
        self._bandits = module_bandits([*shipped_matches(), *known.matches()])
        self._runner = JobRunner(usable_cores(_MOST_CORES if cores is None else cores), jobs.__name__)
        self._levels: dict[int, Notes] = {}
        self._thought: _Thought | None = None
        self._fired: Choice | None = None

    @property
    def thinking_limit(self) -> float:
        return self._thinking

    @property
    def rollouts(self) -> int:
        return self._runner.rollouts

    def shoot(self, turn: Turn) -> Decision:
        self._fired = self._decide(turn, _LONGEST_THOUGHT) if turn.scene.pigs and turn.scene.birds else None
        self._thought, self._credit = None, self._credit + self._thinking
        self._rollouts_at_last_shot = self.rollouts
        return self._fired.decision if self._fired else self._ber.shoot(turn)

    def gives_up(self, turn: Turn) -> bool:
        if not (turn.scene.pigs and turn.scene.birds and turn.shots and turn.standings):
            return False
        schedule = self._schedule(turn.standings, turn.round_seconds_left)
        if schedule.is_last_attempt or turn.shots[-1].points is None:
            return False
        promise = self._notes(turn).improvement.gain(
            shipped_value_model().estimate(Position(turn.scene, turn.score))
        )
        if turn.best and not schedule.is_worth_going_on(_LUCK * promise.points):
            return True
        choice = self._decide(turn, _QUICK_THOUGHT)
        if choice is None or not choice.is_proven or (not turn.best and choice.gain > _FAIR_HOPE):
            return False
        return not schedule.is_worth_going_on(choice.gain, choice.clear_chance)

    def next_level(self, standings: Sequence[Standing], seconds_left: float) -> int:
        return self._schedule(standings, seconds_left).next_level()

    def learn(self, outcome: Outcome) -> None:
        self._ber.learn(outcome)
        if notes := self._levels.get(outcome.level):
            notes.correct_aim(outcome)
            if outcome.shot.power < 1:  # levels that are yet to be seen start from what it showed
                self._physics = with_constants(self._physics, {"flight.pull_gain": notes.flight.pull_gain})
        if self._fired is None or self._fired.decision is not outcome.decision:
            self._fired = None

    def ponder(self, wait: Wait) -> None:
        if self._credit > 0 and not self._allowance:
            end, work = wait.now() + self._credit, self._work_for(wait)
            self._think(lambda: next(work, None) if wait.now() < end else None, wait.now, wait.is_over)

    def modules_for(self, opening: Scene) -> Modules | None:
        """None leaves the tree search out."""
        return Modules(**self._bandits.best(context_of(opening)))

    def _work_for(self, wait: Wait) -> Iterator[Job]:
        """Most goes to openings, since only those are known before they come up."""
        if wait.loading is None and self._fired and self._fired.study.thinks_ahead:
            end = wait.now() + _SHARE_AHEAD * self._credit
            for _ in range(_PLANS_AHEAD):
                if wait.now() < end and self._credit > _LEAST_CREDIT:
                    yield self._fired.study.plan_after(self._fired.arm)
        studies, rates = self._openings(wait.standings), self._schedule(wait.standings, math.inf).rates
        while unfinished := [level for level, it in studies.items() if it.rollouts < _ENOUGH_FOR_AN_OPENING]:
            neediest = max(unfinished, key=lambda it: (1 + rates[it]) / (1 + studies[it].rollouts))
            yield studies[wait.loading if wait.loading in unfinished else neediest].next_job()

    def _decide(self, turn: Turn, longest: float) -> Choice | None:
        """The more there is to gain, the longer it thinks. `shoot` goes on from where `gives_up` stopped."""
        notes, now = self._notes(turn), turn.now
        stop = now() + min(longest + _LAST_JOBS, turn.seconds_left - _MARGIN)
        if self._thought is None or self._thought.scene is not turn.scene:
            targets = Targets(turn.scene, FittedAim(turn.scene, notes.flight))
            self._thought = _Thought(turn.scene, now(), self._study(turn, notes, targets), targets)
        _, start, study, targets = self._thought
        if self._allowance:
            self._runner.work(partial(self._counted_job, study, self._allowance), lambda: False)
            return choose(study, targets)
        most = min(
            _LONGEST_THOUGHT,
            _SHARE_ON_THE_CLOCK * self._thinking,
            _SHARE_OF_THE_ROUND * turn.round_seconds_left,
        )

        def next_job() -> Job | None:
            gain = study.gain
            care = 1 if gain is None else max(_LEAST_CARE, min(1, gain / _HIGH_GAIN))
            has_time = now() - start < min(longest, care * most) and study.rollouts < _ENOUGH_FOR_A_SHOT
            return study.next_job() if has_time else study.last_job()

        self._think(next_job, now, lambda: now() >= stop)
        return choose(study, targets)

    def _counted_job(self, study: Study, allowance: int) -> Job | None:
        left = allowance - (self.rollouts - self._rollouts_at_last_shot)
        to_explore = left - min(_MOST_FOR_PROOF, int(_SHARE_FOR_PROOF * allowance))
        if to_explore > 0:
            return study.next_job(to_explore)
        return study.last_job(left) if left > 0 else None

    def _notes(self, turn: Turn) -> Notes:
        notes = self._levels.get(turn.level)
        if notes is None or not (turn.shots or history.is_alike(notes.opening, turn.scene)):
            opening = turn.shots[0].before if turn.shots else turn.scene
            notes = Notes(opening, self.modules_for(opening), self._physics, self._chance)
            self._levels[turn.level] = notes
        notes.catch_up(turn.attempts, turn.best)
        return notes

    def _study(self, turn: Turn, notes: Notes, targets: Targets) -> Study:
        if turn.shots:
            planned = self._fired.study.follow_ups(self._fired.arm)[:_PLANNED_HINTS] if self._fired else []
            return notes.study(turn.scene, turn.score, [*planned, *self._tree_hints(turn, targets)])
        if notes.opening_study is None:
            notes.opening_study = notes.study(turn.scene, 0, self._tree_hints(turn, targets))
        return notes.opening_study

    def _tree_hints(self, turn: Turn, targets: Targets) -> list[Shot]:
        """The shots at the tree's nodes that the ensemble likes best."""
        bird = turn.scene.birds[0]
        candidates = targets.candidates(bird)
        points = self._ber.ensemble.expected_points(bird, candidates) if candidates else ()
        ranked = sorted(zip(points, candidates, strict=True), key=lambda pair: -pair[0])
        return [candidate.shot for _, candidate in ranked[:_TREE_HINTS]]

    def _openings(self, standings: Sequence[Standing]) -> dict[int, Study]:
        studies = {}
        for standing in standings:
            if (notes := self._levels.get(standing.level)) and notes.opening_study:
                notes.catch_up(standing.attempts, standing.best)
                studies[standing.level] = notes.opening_study
        return studies

    def _schedule(self, standings: Sequence[Standing], seconds_left: float) -> Schedule:
        studies = self._openings(standings)
        gains = {level: gain for level, study in studies.items() if (gain := study.gain) is not None}
        return Schedule(standings, gains, seconds_left)

    def _think(
        self, next_job: Callable[[], Job | None], now: Callable[[], float], is_over: Callable[[], bool]
    ) -> None:
        start = now()
        self._runner.work(next_job, is_over)
        self._credit -= now() - start

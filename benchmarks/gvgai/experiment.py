"""The base agent, training, and the test of what was learnt."""

import dataclasses
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.gvgai.matches import GAMES, LEVELS, Fixture, play
from lab.workers import Mapper
from learner.bandits.bandits import Bandits
from learner.bandits.matches import Context, Match, Settings
from learner.bandits.naive_sampling import Epsilons
from learner.store.experience import Experience
from planner.mcts.settings import Modules

CHOICES: Mapping[str, Sequence[Any]] = {
    "heuristic": ("off", "on"),
    "preinitialise": (False, True),
    "macro_length": (1, 5),
    "loss_avoidance": ("off", "retry", "rehearse"),
    "final_choice": ("mean", "visits"),
}
THESIS_CHOICES = {**CHOICES, "loss_avoidance": ("off", "retry")}


@dataclass(frozen=True)
class Plan:
    """Numbers of matches are for each game."""

    training: int
    test: int
    """For the base agent too."""
    runs: int
    rehearsal: bool = True
    seed: int = 1

    @property
    def epsilons(self) -> Epsilons:
        """The thesis explores in 100 of its 500 matches. A shorter training keeps near that number."""
        return Epsilons(explore=min(0.6, 100 / self.training))


FULL, QUICK = Plan(training=200, test=100, runs=2), Plan(training=80, test=30, runs=1)


@dataclass(frozen=True)
class Results:
    base: list[Match]
    training: list[list[Match]]
    tests: list[list[Match]]
    """For each run."""


class Experiment:
    """Each match is stored under `out` as it ends, so an experiment that was stopped goes on from there."""

    def __init__(self, plan: Plan, levels: Path, out: Path, mapper: Mapper) -> None:
        layouts = zlib.crc32(b"".join(path.read_bytes() for path in sorted(levels.glob("*_lvl?.txt"))))
        self._plan, self._levels, self._mapper = plan, levels, mapper
        self._out = out / f"seed {plan.seed}, layouts {layouts:08x}"
        self._choices = CHOICES if plan.rehearsal else THESIS_CHOICES

    def run(self, note: Callable[[str], None]) -> Results:
        plan = self._plan
        note("base agent")
        base = dict.fromkeys(GAMES, dataclasses.asdict(Modules()))
        results = Results(self._test("base", base, plan.test), [], [])
        for run in range(1, plan.runs + 1):
            name = f"run {run} of {plan.training} matches{'' if plan.rehearsal else ' without rehearsal'}"
            note(name)
            results.training.append(self._train(f"{name}/training"))
            bandits = Bandits(self._choices, results.training[-1])
            best = {game: bandits.best(Context(game)) for game in GAMES}
            results.tests.append(self._test(f"{name}/test", best, plan.test))
        return results

    def _train(self, phase: str) -> list[Match]:
        """The games take turns, so that they can be played side by side."""
        store = Experience(self._out / phase)
        while turns := self._turns(past := store.matches(), self._plan.training)[: len(GAMES)]:
            fixtures = []
            for game, number in turns:
                seed = self._seed(phase, game, number)
                bandits = Bandits(self._choices, past, epsilons=self._plan.epsilons, seed=seed)
                fixtures.append(
                    Fixture(self._levels, game, number % LEVELS, bandits.choose(Context(game)), seed)
                )
            for match in self._mapper(play, fixtures):
                store.remember_match(match)
        return past

    def _test(self, phase: str, settings: Mapping[str, Settings], count: int) -> list[Match]:
        store = Experience(self._out / phase)
        fixtures = [
            Fixture(self._levels, game, number % LEVELS, settings[game], self._seed(phase, game, number))
            for game, number in self._turns(store.matches(), count)
        ]
        for match in self._mapper(play, fixtures):
            store.remember_match(match)
        return store.matches()[: count * len(GAMES)]

    def _seed(self, phase: str, game: str, number: int) -> str:
        return f"{self._plan.seed} {phase} {game} {number}"

    @staticmethod
    def _turns(past: Sequence[Match], count: int) -> list[tuple[str, int]]:
        """The matches that are still to be played, of `count` for each game."""
        return [(game, number) for number in range(count) for game in GAMES][len(past) :]

"""Matches that teach the bandits which modules of Meta MCTS to use.

`python -m lab.train.modules` plays the shipped ones anew.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from statistics import fmean

import typer

from client.agent import Agent, Turn
from client.agents.search import jobs
from lab.levels.generating import practice_level
from lab.practice.simulated_round import SimulatedRound
from lab.workers import Mapper
from learner.bandits.bandits import Bandits
from learner.bandits.matches import Match, Settings
from learner.bandits.modules import MATCHES, SHIPPED, context_of, module_bandits, shipped_matches
from learner.store.experience import Experience
from learner.value.improvement import ExpectedImprovement
from planner.mcts.settings import Modules
from planner.shots.positions import Position
from world.flight import Shot
from world.tuning import constants_of, shipped_physics

_MATCHES_A_LEVEL, _LEVELS_AT_ONCE = 4, 8
_USUAL_SCORE = 40_000


class _TreeAlone(Agent):
    """Plays what the tree plans, so that a match tests the modules and nothing else."""

    def __init__(self, settings: Settings, seed: int) -> None:
        self._modules, self._chance = Modules(**settings), random.Random(seed)
        self._constants = tuple(constants_of(shipped_physics()).items())
        self._hints: list[Shot] = []

    def shoot(self, turn: Turn) -> Shot:
        question = jobs.Question(
            turn.scene, turn.score, ExpectedImprovement(), self._constants, self._modules
        )
        shot = jobs.plan(
            question, Position(turn.scene, turn.score, self._hints), self._chance.getrandbits(32)
        )
        if self._modules.preinitialise:
            ahead = jobs.look_ahead(question, shot, (), self._chance.getrandbits(32))
            self._hints = [ahead.follow_up] if ahead else []
        return shot


def train_modules(
    known: Experience, target: Experience, count: int, seed: int | None, mapper: Mapper
) -> None:
    """Each match is stored as it ends."""
    seed = random.getrandbits(31) if seed is None else seed
    bandits = module_bandits([*shipped_matches(), *known.matches()], seed)
    for match in mapper.track(play_matches(bandits, count, seed, mapper), count, "matches"):
        target.remember_match(match)


def play_matches(bandits: Bandits, count: int, seed: int, mapper: Mapper) -> Iterator[Match]:
    """Several on each level with the same luck. A match's reward is its lead over their mean."""
    seeds = itertools.count(seed * 1_000_000)
    while count > 0:
        batch = []
        for level_seed in itertools.islice(seeds, min(_LEVELS_AT_ONCE, -(-count // _MATCHES_A_LEVEL))):
            context = context_of(practice_level(level_seed))
            batch.append((level_seed, [bandits.choose(context) for _ in range(_MATCHES_A_LEVEL)]))
        played = itertools.chain.from_iterable(mapper(_compare, batch, are_long=True))
        for match in itertools.islice(played, count):
            bandits.learn(match)
            count -= 1
            yield match


def _compare(task: tuple[int, Sequence[Settings]]) -> list[Match]:
    seed, all_settings = task
    scene = practice_level(seed)
    attempts = [
        SimulatedRound(_TreeAlone(settings, seed), [scene], seed).attempt() for settings in all_settings
    ]
    mean, context = fmean(it.score for it in attempts), context_of(scene)
    steps = jobs.tree_steps(scene)
    return [
        Match(context, settings, it.won, it.score, round((it.score - mean) / _USUAL_SCORE, 3), steps)
        for settings, it in zip(all_settings, attempts, strict=True)
    ]


def main(matches: int = 400, seed: int = 1) -> None:
    with Mapper() as mapper:
        played = list(play_matches(module_bandits([], seed), matches, seed, mapper))
    SHIPPED.write_bytes(MATCHES.dump_json(played).replace(b"},{", b"},\n{") + b"\n")


if __name__ == "__main__":
    typer.run(main)

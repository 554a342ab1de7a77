"""The search agent's practice on random levels, which teaches its value model and its choice of modules."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

import numpy as np
from scipy import optimize
from scipy.special import expit

from arena.level_files import Deception, Difficulty
from client.agent import Agent, Attempt, Turn, Wait
from client.agents.search import history, jobs
from client.agents.search.agent import SearchAgent
from lab.levels.generating import GRADES, draft
from lab.levels.random_scenes import random_scene
from lab.practice.dry_runs import DryRun
from lab.workers import Mapper
from learner.bandits.bandits import Bandits
from learner.bandits.matches import Match, Settings
from learner.bandits.modules import context_of
from learner.beliefs import Beliefs
from learner.value.improvement import ExpectedImprovement
from learner.value.model import HORIZON, ValueModel, clearing_rows, wrecking_rows
from planner.mcts.settings import Modules
from planner.shots.positions import Position
from world.flight import Shot
from world.scene import Bird, Scene
from world.settling import stands
from world.tuning import constants_of, shipped_physics

_THINKING = 0.8
_RIDGE = 4.0
_MATCHES_A_LEVEL, _LEVELS_AT_ONCE = 4, 8
_USUAL_SCORE = 40_000


class _OneShotDeep(SearchAgent):
    def gives_up(self, turn: Turn) -> bool:
        return False

    def ponder(self, wait: Wait) -> None:
        pass

    def modules_for(self, opening: Scene) -> None:
        return None


class _TreeAlone(Agent):
    """Plays what the tree plans, so that a match tests the modules and nothing else."""

    def __init__(self, settings: Settings, seed: int) -> None:
        self._modules, self._chance = Modules(**settings), Random(seed)
        self._constants = tuple(constants_of(shipped_physics()).items())
        self._hints: list[Shot] = []

    def shoot(self, turn: Turn) -> Shot:
        question = jobs.Question(
            turn.scene, turn.score, ExpectedImprovement(), self._constants, Beliefs(), self._modules
        )
        shot = jobs.plan(
            question, Position(turn.scene, turn.score, self._hints), self._chance.getrandbits(32)
        )
        if self._modules.preinitialise:
            ahead = jobs.look_ahead(question, shot, (), self._chance.getrandbits(32))
            self._hints = [ahead.follow_up] if ahead else []
        return shot


def practice_level(seed: int) -> Scene:
    """Unproven, since a level that cannot be won teaches as much."""
    chance = Random(f"practice {seed}")
    grade = GRADES[chance.choices(list(Difficulty), (1, 3))[0]]
    deception = chance.choice(list(Deception)) if chance.random() < 0.25 else None
    while True:
        scene = random_scene(chance) if seed % 5 == 0 else draft(chance, grade, deception, seed)
        if scene and stands(scene):
            return scene


def play_to_the_end(seed: int) -> Attempt:
    """With spare birds, to tell how many each position needs."""
    scene = practice_level(seed)
    birds = (*scene.birds, *Random(seed).choices(list(Bird), k=HORIZON))[: HORIZON + 1]
    return DryRun(_OneShotDeep(_THINKING, 0, seed), [replace(scene, birds=birds)], seed).attempt()


def fit_value_model(attempts: Sequence[Attempt]) -> ValueModel:
    rows, cleared, shots, wreckage = [], [], [], []
    for attempt in attempts:
        for number, outcome in enumerate(attempt.shots):
            before, needed = outcome.before, len(attempt.shots) - number
            for birds, row in enumerate(clearing_rows(before), 1):
                rows.append(row)
                cleared.append(attempt.won and birds >= needed)
            if (points := history.wreckage_of(outcome)) is not None:
                shots.append(wrecking_rows(before)[0])
                wreckage.append(points)
    wrecking = np.linalg.lstsq(np.array(shots), np.array(wreckage))[0]
    return ValueModel(
        clearing=_logistic_regression(np.array(rows), np.array(cleared)).round(3).tolist(),
        wrecking=wrecking.round().tolist(),
    )


def _logistic_regression(rows: np.ndarray, truths: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ weights
        value = (np.logaddexp(0, odds) - truths * odds).sum() + _RIDGE * weights @ weights / 2
        return value, rows.T @ (expit(odds) - truths) + _RIDGE * weights

    return optimize.minimize(loss, np.zeros(rows.shape[1]), jac=True).x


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
    attempts = [DryRun(_TreeAlone(settings, seed), [scene], seed).attempt() for settings in all_settings]
    mean, context = fmean(it.score for it in attempts), context_of(scene)
    steps = jobs.tree_steps(scene)
    return [
        Match(context, settings, it.won, it.score, round((it.score - mean) / _USUAL_SCORE, 3), steps)
        for settings, it in zip(all_settings, attempts, strict=True)
    ]

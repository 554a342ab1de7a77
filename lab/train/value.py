"""Fits the shipped value model to the search agent's play on random levels: python -m lab.train.value"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np
import typer
from scipy import optimize
from scipy.special import expit

from arena.level_files import Difficulty
from client.agent import Attempt, Turn
from client.agents.options import AgentOptions
from client.agents.search import history
from client.agents.search.agent import SearchAgent
from lab.levels.generating import quick_level
from lab.practice.simulated_round import SimulatedRound
from lab.workers import Mapper
from learner.value.features import HORIZON, clearing_rows, wrecking_rows
from learner.value.model import SHIPPED, ValueModel
from planner.shots.positions import Position
from world.scene import Bird, Scene

_ROLLOUTS = 64
_DIFFICULTIES = (Difficulty.FINALS,) * 3 + (Difficulty.COMPETITION,) * 2 + (Difficulty.EASY,)
_RIDGE = 4.0
_FOLDS, _BANDS = 5, (0.1, 0.3, 0.5, 0.7, 0.9)


class _OneShotDeep(SearchAgent):
    def gives_up(self, turn: Turn) -> bool:
        return False

    def modules_for(self, opening: Scene) -> None:
        return None


def play_to_the_end(seed: int) -> Attempt:
    """With spare birds, to tell how many each position needs."""
    scene = quick_level(_DIFFICULTIES[seed % len(_DIFFICULTIES)], seed)
    birds = (*scene.birds, *Random(seed).choices(list(Bird), k=HORIZON))[: HORIZON + 1]
    with AgentOptions(seed=seed, rollouts=_ROLLOUTS).applied():
        agent = _OneShotDeep()
    return SimulatedRound(agent, [replace(scene, birds=birds)], seed).attempt()


def fit_value_model(attempts: Sequence[Attempt]) -> ValueModel:
    burdens, means, cleared = [], [], []
    for scene, truths in _positions(attempts):
        its_burdens, its_means = clearing_rows(scene)
        burdens += list(its_burdens)
        means += list(its_means)
        cleared += truths
    count = len(burdens[0])
    weights = _logistic_regression(np.hstack([burdens, means]), np.array(cleared), count).round(3).tolist()
    shots, wreckage = [], []
    for outcome in (it for attempt in attempts for it in attempt.shots):
        if (points := history.wreckage_of(outcome)) is not None:
            shots.append(wrecking_rows(outcome.before)[0])
            wreckage.append(points)
    wrecking = np.linalg.lstsq(np.array(shots), np.array(wreckage))[0]
    return ValueModel(burdens=weights[:count], means=weights[count:], wrecking=wrecking.round().tolist())


def calibration(attempts: Sequence[Attempt]) -> list[str]:
    """Lines for people. Each attempt is foretold by a fit to other levels."""
    promised, cleared = list[float](), list[bool]()
    for fold in range(_FOLDS):
        model = fit_value_model([it for number, it in enumerate(attempts) if number % _FOLDS != fold])
        for scene, truths in _positions(attempts[fold::_FOLDS]):
            promised += model.estimate(Position(scene)).odds
            cleared += truths
    chances, were_cleared = expit(promised), np.array(cleared)
    bands = np.digitize(chances, _BANDS)
    return [
        *(
            f"promised {chances[these].mean():.0%}, cleared {were_cleared[these].mean():.0%} of {these.sum()}"
            for these in (bands == band for band in np.unique(bands))
        ),
        f"Brier score {np.mean((chances - were_cleared) ** 2):.3f}",
    ]


def _positions(attempts: Sequence[Attempt]) -> Iterator[tuple[Scene, list[bool]]]:
    """Each with whether it was cleared by 1, 2, ... birds."""
    for attempt in attempts:
        for number, outcome in enumerate(attempt.shots):
            needed, birds = len(attempt.shots) - number, len(outcome.before.birds[:HORIZON])
            yield outcome.before, [attempt.won and it >= needed for it in range(1, birds + 1)]


def _logistic_regression(rows: np.ndarray, truths: np.ndarray, burdens: int) -> np.ndarray:
    """The first weights, those of the `burdens`, cannot be positive."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ weights
        value = (np.logaddexp(0, odds) - truths * odds).sum() + _RIDGE * weights @ weights / 2
        return value, rows.T @ (expit(odds) - truths) + _RIDGE * weights

    bounds = [(None, 0 if it < burdens else None) for it in range(rows.shape[1])]
    return optimize.minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x


def main(attempts: int = 200, seed: int = 0) -> None:
    """The attempts are played with the present model, each on a level of its own."""
    with Mapper() as mapper:
        played = list(mapper(play_to_the_end, range(seed, seed + attempts)))
    SHIPPED.write_bytes(fit_value_model(played).model_dump_json().encode() + b"\n")
    typer.echo("\n".join(calibration(played)))


if __name__ == "__main__":
    typer.run(main)

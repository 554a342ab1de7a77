"""Fits the shipped value model to the search agent's play on random levels: python -m lab.train.value"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np
import typer
from scipy import optimize
from scipy.special import expit

from client.agent import Attempt, Turn, Wait
from client.agents.search import history
from client.agents.search.agent import SearchAgent
from lab.levels.generating import practice_level
from lab.practice.simulated_round import SimulatedRound
from lab.workers import Mapper
from learner.value.model import HORIZON, SHIPPED, ValueModel, clearing_rows, wrecking_rows
from world.scene import Bird, Scene

_THINKING = 0.8
_RIDGE = 4.0


class _OneShotDeep(SearchAgent):
    def gives_up(self, turn: Turn) -> bool:
        return False

    def ponder(self, wait: Wait) -> None:
        pass

    def modules_for(self, opening: Scene) -> None:
        return None


def play_to_the_end(seed: int) -> Attempt:
    """With spare birds, to tell how many each position needs."""
    scene = practice_level(seed)
    birds = (*scene.birds, *Random(seed).choices(list(Bird), k=HORIZON))[: HORIZON + 1]
    return SimulatedRound(_OneShotDeep(_THINKING, 0, seed), [replace(scene, birds=birds)], seed).attempt()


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


def main(attempts: int = 330, seed: int = 0) -> None:
    """The attempts are played with the present model."""
    with Mapper() as mapper:
        fitted = fit_value_model(list(mapper(play_to_the_end, range(seed, seed + attempts))))
    SHIPPED.write_bytes(fitted.model_dump_json().encode() + b"\n")


if __name__ == "__main__":
    typer.run(main)

"""Bayesian linear regression, updated one observation at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from world.camera import Floats


class Precisions(NamedTuple):
    prior: float
    """The thesis's alpha: of each weight before any data."""
    noise: float
    """The thesis's beta: of an observation."""


@dataclass(slots=True)
class Regressor:
    """Holds the posterior as its sufficient statistics.

    They only ever grow by addition, so no rounding builds up as it does when a covariance is updated,
    and the precisions can be fitted afresh without the data.
    """

    gram: Floats
    moment: Floats
    sum_of_squares: float = 0.0
    count: int = 0
    _solved: tuple[Precisions, Floats] | None = None

    @classmethod
    def blank(cls, size: int) -> Self:
        return cls(np.zeros((size, size)), np.zeros(size))

    def update(self, row: Floats, reward: float) -> None:
        self.gram += np.outer(row, row)
        self.moment += reward * row
        self.sum_of_squares += reward**2
        self.count += 1
        self._solved = None

    def mean(self, precisions: Precisions) -> Floats:
        if self._solved is None or self._solved[0] != precisions:
            self._solved = precisions, self._solve(precisions, precisions.noise * self.moment)
        return self._solved[1]

    def covariance(self, precisions: Precisions) -> Floats:
        return self._solve(precisions, np.eye(len(self.moment)))

    def variance(self, rows: Floats, precisions: Precisions) -> Floats:
        """Of the next observation at each row."""
        return np.asarray(1 / precisions.noise + (rows.T * self._solve(precisions, rows.T)).sum(axis=0))

    def _solve(self, precisions: Precisions, right_side: Floats) -> Floats:
        precision = precisions.noise * self.gram + precisions.prior * np.eye(len(self.moment))
        return np.asarray(np.linalg.solve(precision, right_side))


def fit_precisions(regressors: Sequence[Regressor], start: Precisions) -> Precisions:
    """The one pair that makes all the regressors' data most likely."""
    from scipy.optimize import minimize  # slow to import, and only training needs it

    count = sum(regressor.count for regressor in regressors)
    squares = sum(regressor.sum_of_squares for regressor in regressors)
    if not squares:
        return start
    values, vectors = np.linalg.eigh(np.array([regressor.gram for regressor in regressors]))
    values = np.maximum(values, 0)
    moments = np.einsum("mij,mi->mj", vectors, np.array([regressor.moment for regressor in regressors]))

    def surprise(logs: Floats) -> float:
        """Minus twice the log evidence, per observation."""
        prior, noise = np.exp(logs)
        misfit = noise * squares - (noise**2 * moments**2 / (prior + noise * values)).sum()
        return float(misfit + np.log1p(noise * values / prior).sum() - count * logs[1]) / count

    # The bounds keep a handful of observations from being explained as noiseless.
    bounds = [(log - 6, log + 6) for log in np.log([count / squares] * 2)]
    best = minimize(surprise, np.mean(bounds, axis=1), method="L-BFGS-B", bounds=bounds)
    return Precisions(*np.exp(best.x).tolist())

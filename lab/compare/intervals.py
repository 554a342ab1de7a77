"""The statistics of every comparison: means and paired differences, with Student's intervals at 95%."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scipy.special import stdtrit

Scores = Sequence[Sequence[float]]
"""For each level, the score of each time that it was played."""


def mean_of(scores: Scores) -> float:
    return sum(map(sum, scores)) / sum(map(len, scores))


def margin_of(scores: Scores) -> float | None:
    """Of the mean on other levels like these, so more plays of the same levels soon stop narrowing it.

    With one level it is of that level's mean, and a single play gives none.
    """
    groups = scores if len(scores) > 1 else [[score] for score in scores[0]]
    count, mean = len(groups), mean_of(groups)
    if count < 2:
        return None
    squares = sum((sum(group) - len(group) * mean) ** 2 for group in groups)
    error = math.sqrt(squares * count / (count - 1)) / sum(map(len, groups))
    return float(stdtrit(count - 1, 0.975)) * error


def interval_of(scores: Scores) -> tuple[int, int] | None:
    mean, margin = mean_of(scores), margin_of(scores)
    return None if margin is None else (max(0, round(mean - margin)), round(mean + margin))


@dataclass(frozen=True, slots=True)
class Difference:
    """The first's score less the second's."""

    first: str
    second: str
    mean: float
    low: float | None
    high: float | None

    @property
    def winner(self) -> str | None:
        """Only if the interval excludes zero."""
        if self.low is None or self.high is None or self.low <= 0 <= self.high:
            return None
        return self.first if self.low > 0 else self.second

    def __str__(self) -> str:
        ends = "no interval" if self.low is None else f"95% interval {self.low:+,.0f} to {self.high:+,.0f}"
        return f"{self.first} less {self.second}: {self.mean:+,.0f} ({ends})"


def differences(scores: Mapping[str, Scores]) -> list[Difference]:
    """Of each pair, in the order given. Scores in the same place must have had the same level and luck."""
    return [_difference(*first, *second) for first, second in itertools.combinations(scores.items(), 2)]


def _difference(first: str, ones: Scores, second: str, others: Scores) -> Difference:
    levels = zip(ones, others, strict=True)
    leads = [[one - other for one, other in zip(*level, strict=True)] for level in levels]
    mean, margin = mean_of(leads), margin_of(leads)
    low, high = (None, None) if margin is None else (round(mean - margin, 1), round(mean + margin, 1))
    return Difference(first, second, round(mean, 1), low, high)


def winner_of(pairs: Sequence[Difference]) -> str | None:
    """The one that beats each of the others."""
    unbeaten = {name for it in pairs for name in (it.first, it.second)}
    for it in pairs:
        unbeaten -= {it.first, it.second} - {it.winner}
    return next(iter(unbeaten), None)


def verdict(pairs: Sequence[Difference]) -> list[str]:
    """Lines for people."""
    winner = winner_of(pairs)
    last = (
        f"{winner} wins." if winner else "No winner: no lead over all others is shown to be more than luck."
    )
    return [*map(str, pairs), last] if pairs else []

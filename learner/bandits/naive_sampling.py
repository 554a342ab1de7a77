"""Naive Sampling (Ontañón, 2013): a bandit over combinations that guesses each module adds its own part."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

import numpy as np

from world.errors import InputError

Arm = TypeVar("Arm")
Combination = tuple[int, ...]
"""For each module, the place of its value."""

_GUESS_MATCHES = 4
"""When the best combination is named, the sum of its modules' parts weighs as much as this many matches."""


@dataclass(slots=True)
class Tally:
    count: float = 0
    total: float = 0

    def add(self, count: float, total: float) -> None:
        self.count += count
        self.total += total

    @property
    def mean(self) -> float:
        """What is untried looks best, so that it gets tried."""
        return self.total / self.count if self.count else math.inf


Table = Mapping[Combination, Tally]
"""The global bandit. The local ones are its sums, so they need no storing."""


@dataclass(frozen=True, slots=True)
class Epsilons:
    """The defaults are those of the thesis."""

    explore: float = 0.2
    """The chance of exploring, by the local bandits, and not exploiting, by the global one."""
    local: float = 0.5
    """When exploring, the chance that a module takes a random value and not its best."""
    combination: float = 0.0
    """When exploiting, the chance of any tried combination and not the best."""

    def __post_init__(self) -> None:
        if not all(0 <= it <= 1 for it in (self.explore, self.local, self.combination)):
            raise InputError(f"each epsilon must be from 0 to 1: {self}")


def sample(table: Table, sizes: Sequence[int], epsilons: Epsilons, chance: Random) -> Combination:
    """The combination for the next match. `sizes` are the modules' numbers of values."""
    if table and chance.random() >= epsilons.explore:
        return _epsilon_greedy(table, epsilons.combination, chance)
    return tuple(
        _epsilon_greedy(_local_bandit(table, module, size), epsilons.local, chance)
        for module, size in enumerate(sizes)
    )


def recommend(table: Table, sizes: Sequence[int]) -> Combination:
    """The best tried combination. Means are drawn toward the naive guess, to discount a lucky match."""
    combinations = list(table)
    counts, totals = np.array([(tally.count, tally.total) for tally in table.values()]).T
    has_value = np.hstack(
        [np.eye(size)[places] for size, places in zip(sizes, np.array(combinations).T, strict=True)]
    )
    surplus = totals - counts * totals.sum() / counts.sum()
    # Least squares, since a local mean also credits a value with the luck of the company that it kept.
    parts = np.linalg.solve(
        has_value.T * counts @ has_value + _GUESS_MATCHES * np.eye(sum(sizes)), has_value.T @ surplus
    )
    estimates = (surplus + _GUESS_MATCHES * has_value @ parts) / (counts + _GUESS_MATCHES)
    return combinations[int(estimates.argmax())]


def _local_bandit(table: Table, module: int, size: int) -> dict[int, Tally]:
    tallies = {place: Tally() for place in range(size)}
    for combination, tally in table.items():
        tallies[combination[module]].add(tally.count, tally.total)
    return tallies


def _epsilon_greedy(arms: Mapping[Arm, Tally], epsilon: float, chance: Random) -> Arm:
    if chance.random() < epsilon:
        return chance.choice(list(arms))
    highest = max(tally.mean for tally in arms.values())
    return chance.choice([arm for arm, tally in arms.items() if tally.mean == highest])

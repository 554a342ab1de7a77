"""Which settings to play a match with: one Naive Sampling bandit for each context."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, Literal, get_args

from learner.bandits.matches import Context, Match, Settings
from learner.bandits.naive_sampling import Combination, Epsilons, Table, Tally, recommend, sample
from world.errors import InputError
from world.plain import plain

Scope = Literal["game", "level", "features"]

_THESIS = Epsilons()
_MOST_BORROWED = 5
"""Matches for each combination, so that a context's own soon outweigh those of all others."""
_LEAST_LIKENESS = 0.001


class Bandits:
    def __init__(
        self,
        choices: Mapping[str, Sequence[Any]],
        matches: Iterable[Match] = (),
        *,
        scope: Scope = "game",
        epsilons: Epsilons = _THESIS,
        seed: int | str | None = None,
    ) -> None:
        """`choices` are each module's values, the usual one first. `matches` were played before.

        With the scope `game`, all levels of a game share a bandit. With `level` each has its own, and borrows
        from the others equally; with `features` it borrows more from those that are more like it."""
        if scope not in get_args(Scope):
            raise InputError(f"scope must be {' or '.join(get_args(Scope))}, not {scope!r}")
        choices = {name: list(map(plain, values)) for name, values in choices.items()}
        if not choices or not all(choices.values()):
            raise InputError("there must be a module to choose for, and each needs a value")
        self._choices, self._sizes = choices, [len(values) for values in choices.values()]
        self._scope, self._epsilons, self._chance = scope, epsilons, Random(plain(seed))
        self._tables: dict[Context, dict[Combination, Tally]] = defaultdict(lambda: defaultdict(Tally))
        for match in matches:
            self.learn(match)

    def choose(self, context: Context) -> Settings:
        """For a match to learn from."""
        return self._settings(sample(self._table(context), self._sizes, self._epsilons, self._chance))

    def best(self, context: Context) -> Settings:
        """For a match that counts. With nothing to go on, each module's first value."""
        table = self._table(context)
        return self._settings(recommend(table, self._sizes) if table else (0,) * len(self._sizes))

    def learn(self, match: Match) -> None:
        """A match with settings that are no longer on offer teaches nothing."""
        settings, choices = match.settings, self._choices
        if settings.keys() == choices.keys() and all(settings[name] in choices[name] for name in choices):
            combination = tuple(values.index(settings[name]) for name, values in choices.items())
            self._tables[self._key(match.context)][combination].add(1, match.reward)

    def _key(self, context: Context) -> Context:
        if self._scope == "features":
            return Context(context.game, features=tuple(context.features))
        return Context(context.game, context.level if self._scope == "level" else "")

    def _table(self, context: Context) -> Table:
        key = self._key(context)
        table: dict[Combination, Tally] = defaultdict(Tally)
        for other, tallies in self._tables.items():
            if other != key and (likeness := _likeness(key, other)) >= _LEAST_LIKENESS:
                for combination, tally in tallies.items():
                    table[combination].add(likeness * tally.count, likeness * tally.total)
        for combination, tally in table.items():
            if tally.count > _MOST_BORROWED:
                table[combination] = Tally(_MOST_BORROWED, _MOST_BORROWED * tally.mean)
        for combination, tally in self._tables.get(key, {}).items():
            table[combination].add(tally.count, tally.total)
        return table

    def _settings(self, combination: Combination) -> Settings:
        return {
            name: values[at] for (name, values), at in zip(self._choices.items(), combination, strict=True)
        }


def _likeness(one: Context, other: Context) -> float:
    if one.game != other.game or len(one.features) != len(other.features):
        return 0
    return math.exp(-(math.dist(one.features, other.features) ** 2) / 2)

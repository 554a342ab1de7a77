"""The figures of a group of entrants who played the same rounds."""

import itertools
import math
import statistics
from collections import defaultdict
from dataclasses import asdict, dataclass

from arena.level_files import Level
from lab.compare import intervals
from lab.compare.bouts import BoutResult, Entrant


@dataclass(frozen=True, slots=True)
class Row:
    entrant: Entrant
    rounds: tuple[BoutResult, ...]

    @property
    def scores(self) -> list[int]:
        """Of each level of each round."""
        return [score for played in self.rounds for score in played.scores]

    @property
    def total(self) -> int:
        """The mean of the rounds."""
        return round(sum(self.scores) / len(self.rounds))

    @property
    def shots(self) -> int:
        """In a round, on average."""
        return round(statistics.fmean(played.shots for played in self.rounds))

    @property
    def fallback_shots(self) -> int:
        """In a round, on average, and rounded up so that a single one shows."""
        return math.ceil(statistics.fmean(played.fallback_shots for played in self.rounds))

    @property
    def restarts(self) -> int:
        """In all rounds together."""
        return sum(played.restarts for played in self.rounds)

    @property
    def troubles(self) -> list[str]:
        return [
            f"round {number}: {trouble}"
            for number, it in enumerate(self.rounds, 1)
            for trouble in it.troubles
        ]


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    levels: tuple[tuple[Level, ...], ...]
    """Round by round."""
    rows: tuple[Row, ...]
    """The best first."""

    @property
    def ranking(self) -> list[Entrant]:
        return [row.entrant for row in self.rows]

    def interval(self, row: Row) -> tuple[int, int] | None:
        """Of the total."""
        return intervals.interval_of(self._as_totals(row))

    @property
    def differences(self) -> list[intervals.Difference]:
        """Of a round's total."""
        return intervals.differences({row.entrant.name: self._as_totals(row) for row in self.rows})

    def _as_totals(self, row: Row) -> intervals.Scores:
        """Each score as the total of a round in which every level gave as much."""
        by_level = defaultdict(list)
        for level, score in zip(itertools.chain(*self.levels), row.scores, strict=True):
            by_level[id(level)].append(score * len(self.levels[0]))
        return list(by_level.values())

    def cleared(self, row: Row, deceptive: bool) -> tuple[int, int]:
        """How many levels of that sort were won, of how many."""
        levels = itertools.chain(*self.levels)
        scores = [
            it for it, level in zip(row.scores, levels, strict=True) if bool(level.deception) is deceptive
        ]
        return sum(map(bool, scores)), len(scores)

    def as_json(self) -> dict[str, object]:
        rows = {row.entrant.name: row for row in self.rows}
        return {
            "totals": {name: row.total for name, row in rows.items()},
            "intervals": {name: self.interval(row) for name, row in rows.items()},
            "differences": [asdict(it) for it in self.differences],
            "levels": [[level.name for level in levels] for levels in self.levels],
            "scores": {name: [played.scores for played in row.rounds] for name, row in rows.items()},
            "shots": {name: row.shots for name, row in rows.items()},
            "fallback_shots": {name: row.fallback_shots for name, row in rows.items()},
            "restarts": {name: row.restarts for name, row in rows.items()},
            "troubles": {name: row.troubles for name, row in rows.items() if row.troubles},
        }

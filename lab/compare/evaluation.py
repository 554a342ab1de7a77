"""What `evaluate` found: its figures, and its games and shots as tables."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

from client.result import failure_lines
from lab.compare import intervals
from lab.compare.games import Game, ShotResult
from world.plain import printable

_LOSSES_NAMED = 8


@dataclass(frozen=True, slots=True)
class AgentSummary:
    mean: float
    """Of the games' scores."""
    interval: tuple[int, int] | None
    cleared: float
    """The share of the games."""
    games: int
    fallback_shots: int
    errors: dict[str, int]


@dataclass(frozen=True, repr=False)
class Evaluation:
    games: Sequence[Game]

    @property
    def agents(self) -> dict[str, AgentSummary]:
        return {name: self._summary(name) for name in self._names}

    @property
    def differences(self) -> list[intervals.Difference]:
        return intervals.differences({name: self._scores(name) for name in self._names})

    @property
    def winner(self) -> str | None:
        return intervals.winner_of(self.differences)

    def as_json(self) -> dict[str, object]:
        return {
            "agents": {name: asdict(it) for name, it in self.agents.items()},
            "differences": [asdict(it) for it in self.differences],
            "winner": self.winner,
        }

    def __repr__(self) -> str:
        lines = [line for name in self._names for line in self._account_of(name)]
        return "\n".join(map(printable, [*lines, *intervals.verdict(self.differences)]))

    def games_table(self) -> bytes:
        names = ("agent", "level", "seed", "score", "cleared", "pigs_left", "shots", "fallback_shots")
        rows = (
            (
                *(it.agent, it.level, it.seed, it.score, int(it.score > 0)),
                *(it.pigs_left, len(it.shots), it.fallback_shots, it.recording),
            )
            for it in self.games
        )
        return _table((*names, "recording"), rows)

    def shots_table(self) -> bytes:
        rows = (
            (it.agent, it.level, it.seed, it.scores[shot.attempt - 1], *shot.model_dump().values())
            for it in self.games
            for shot in it.shots
        )
        return _table(("agent", "level", "seed", "attempt_score", *ShotResult.model_fields), rows)

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(it.agent for it in self.games))

    def _games_of(self, name: str) -> list[Game]:
        return [it for it in self.games if it.agent == name]

    def _scores(self, name: str) -> intervals.Scores:
        by_level = defaultdict(list)
        for game in self._games_of(name):
            by_level[game.level].append(game.score)
        return list(by_level.values())

    def _summary(self, name: str) -> AgentSummary:
        games, scores, errors = self._games_of(name), self._scores(name), Counter[str]()
        for game in games:
            errors.update(game.errors)
        return AgentSummary(
            round(intervals.mean_of(scores), 1),
            intervals.interval_of(scores),
            fmean(it.score > 0 for it in games),
            len(games),
            sum(it.fallback_shots for it in games),
            dict(errors.most_common()),
        )

    def _account_of(self, name: str) -> list[str]:
        summary, lost = self._summary(name), [it for it in self._games_of(name) if not it.score]
        ends = " (95% interval {:,} to {:,})".format(*summary.interval) if summary.interval else ""
        cleared = f"{summary.games - len(lost)} of {summary.games} games ({summary.cleared:.0%})"
        details = failure_lines(summary.fallback_shots, dict(list(summary.errors.items())[:_LOSSES_NAMED]))
        if losses := Counter(it.level for it in lost).most_common():
            named = (level + f" (x{count})" * (count > 1) for level, count in losses[:_LOSSES_NAMED])
            more = len(losses) - _LOSSES_NAMED
            details.insert(0, f"lost {', '.join(named)}" + f" and {more} more" * (more > 0))
        return [
            f"{name}: {summary.mean:,.0f} a level{ends}, cleared {cleared}",
            *(f"  {it}" for it in details),
        ]


def _table(names: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([names, *(map(_cell, row) for row in rows)])
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: object) -> object:
    """A level's name or an agent's reason must not become a spreadsheet's formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)

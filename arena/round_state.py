"""Who is in a round, how long each has played, and the scores."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from protocol import messages as m
from protocol.clock import Clock
from world.errors import InputError

PLACES = 4
ROUND_TYPES = 4
_LIVE_ROUNDS = (3, 4)


class Progress(NamedTuple):
    """What the server keeps of a team that has dropped out."""

    seconds_played: float
    scores: Sequence[int]
    level: int
    shots: int


@dataclass(frozen=True, slots=True)
class Rules:
    minutes: int | None = 30
    round: int = 1
    """In 3 and 4 the list of best scores follows the play; in 1 and 2 it stays `best_scores`."""
    best_scores: Sequence[int] = ()
    teams: int = 1
    """The round starts once this many have joined."""
    others_stay: bool = False
    """As if other teams stayed connected throughout, so that the server never resets."""
    resumed: Progress | None = None
    """The round is under way, and the first team to join goes on from here."""

    def __post_init__(self) -> None:
        if self.minutes is not None and not 1 <= self.minutes <= m.MAX_MINUTES:
            raise InputError(f"a round lasts 1 to {m.MAX_MINUTES} minutes, not {self.minutes}")
        if not (1 <= self.round <= ROUND_TYPES and 1 <= self.teams <= PLACES):
            raise InputError(f"there are {ROUND_TYPES} types of round, and places for {PLACES} teams")
        if not all(0 <= score < 2**24 for score in self.best_scores):
            raise InputError(f"a best score is from 0 to {2**24 - 1:,}")


class Win(NamedTuple):
    time: float
    level: int
    score: int


@dataclass
class Team:
    """Each has a clock of its own, so that one team's skipped waits cost the others nothing."""

    number: int
    clock: Clock
    seconds_allowed: float
    scores: list[int]
    level: int = 1
    started: float | None = None
    wins: list[Win] = field(default_factory=list)
    """Those that raised a score."""
    unrecorded_wins: list[Win] = field(default_factory=list)
    """Each at the time when its level was left."""
    shots: int = 0
    connections: int = 0
    last_answered: float = 0.0
    """In seconds played."""

    @property
    def seconds_played(self) -> float:
        return 0 if self.started is None else self.clock.now() - self.started

    @property
    def seconds_left(self) -> float:
        return self.seconds_allowed - self.seconds_played

    def record(self, score: int) -> bool:
        """Files it under the level counter, and tells whether it is a new best."""
        if score <= self.scores[self.level - 1]:
            return False
        self.scores[self.level - 1] = score
        self.wins.append(Win(self.clock.now(), self.level, score))
        return True


class RoundState:
    def __init__(self, rules: Rules, levels: int, new_clock: Callable[[], Clock]) -> None:
        if not 1 <= levels <= m.MAX_LEVELS:
            raise InputError(f"a round has 1 to {m.MAX_LEVELS} levels, not {levels}")
        if len(rules.best_scores) > levels:
            raise InputError(f"there are {len(rules.best_scores)} best scores for {levels} levels")
        self.announcement = m.RoundInfo(rules.round, rules.minutes, levels)
        self.teams: dict[int, Team] = {}
        self._rules, self._new_clock = rules, new_clock
        self._connected = 0
        self._has_started = self._has_reset = False
        self._awaited = self._returning_team(rules.resumed) if rules.resumed else None

    def _new_team(self) -> Team:
        seconds = 60 * self._rules.minutes if self._rules.minutes else math.inf
        return Team(0, self._new_clock(), seconds, [0] * self.announcement.levels)

    def _returning_team(self, progress: Progress) -> Team:
        """Its clock runs while it is away."""
        team = self._new_team()
        team.scores, team.level, team.shots = list(progress.scores), progress.level, progress.shots
        team.started, team.last_answered = team.clock.now() - progress.seconds_played, progress.seconds_played
        return team

    @property
    def is_full(self) -> bool:
        return self._connected == PLACES

    def join(self, number: int) -> Team:
        if number not in self.teams:
            self.teams[number] = replace(self._awaited or self._new_team(), number=number)
            self._awaited = None
        elif self._has_started and not self._rules.minutes:
            self.teams[number].seconds_allowed = 0  # as the official Recon button does
        self._connected += 1
        self._has_started |= self._connected >= self._rules.teams
        for team in self.teams.values():
            if self._has_started and team.started is None:
                team.started = team.clock.now()
        return self.teams[number]

    def leave(self) -> None:
        """The last one to leave wipes every score."""
        self._connected -= 1
        if not (self._connected or self._rules.others_stay):
            self.teams = {}
            self._has_started, self._has_reset = False, True

    def best_scores(self, asker: Team) -> list[int]:
        best = [0] * (self.announcement.levels if self._has_reset else m.MAX_LEVELS)
        best[: len(self._rules.best_scores)] = self._rules.best_scores
        if self._rules.round in _LIVE_ROUNDS:
            for win in (win for team in self.teams.values() for win in team.wins):
                if win.time <= asker.clock.now():  # a team whose clock is ahead is in the future
                    best[win.level - 1] = max(best[win.level - 1], win.score)
        return best

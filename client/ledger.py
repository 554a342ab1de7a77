"""What a round has come to so far: the scores, the attempts, and the wins that the server has lost."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from client.agent import Attempt, Standing
from client.result import LevelResult, Result
from world.scene import Scene

_REPLAYS = 2
"""The game is noisy, so the same shots need not win again. After these, the agent takes over."""
_SAME_PLACE = 1.0


class Ledger:
    def __init__(self, levels: int) -> None:
        self.standings = {level: Standing(level) for level in range(1, levels + 1)}
        self.shots_fired: Counter[int] = Counter()
        self.attempts_begun: Counter[int] = Counter()
        self._replays: Counter[int] = Counter()

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(standing.best for standing in self.standings.values())

    def take_scores(self, scores: Sequence[int], best_of_all: Sequence[int]) -> None:
        """The server's lists outrank our memory."""
        for (level, standing), best, of_all in zip(self.standings.items(), scores, best_of_all, strict=True):
            self.standings[level] = replace(standing, best=best, best_of_all=of_all)
            if best:
                del self._replays[level]

    def add(self, level: int, attempt: Attempt) -> None:
        standing = self.standings[level]
        self.standings[level] = replace(standing, attempts=(*standing.attempts, attempt))

    def with_pending(self, level: int, score: int) -> tuple[Standing, ...]:
        """The standings as they will be once a load has recorded that score."""
        return tuple(
            replace(it, best=max(it.best, score)) if it.level == level else it
            for it in self.standings.values()
        )

    def take_lost_win(self, standings: Sequence[Standing]) -> tuple[int, Attempt] | None:
        """The best win that we know and the server does not, counted as replayed."""
        wins = [
            (standing.level, attempt)
            for standing in standings
            for attempt in standing.attempts
            if attempt.won and not standing.best and self._replays[standing.level] < _REPLAYS
        ]
        win = max(wins, key=lambda win: (-self._replays[win[0]], win[1].score), default=None)
        if win:
            self._replays[win[0]] += 1
        return win

    def forget_if_other(self, level: int, opening: Scene) -> bool:
        """Attempts from before a restart may be of another round, with another level under this number."""
        standing = self.standings[level]
        known = [attempt.shots[0].before for attempt in standing.attempts if attempt.shots]
        if not known or any(_share_a_pig(opening, scene) for scene in known):
            return False
        self.standings[level] = replace(standing, attempts=())
        return True

    def result(self, seconds: float) -> Result:
        levels = tuple(
            LevelResult(level, standing.best, self.attempts_begun[level], self.shots_fired[level])
            for level, standing in self.standings.items()
        )
        return Result(levels, seconds)


def _share_a_pig(one: Scene, other: Scene) -> bool:
    distances = (math.dist((a.x, a.y), (b.x, b.y)) for a in one.pigs for b in other.pigs)
    return min(distances, default=0) < _SAME_PLACE

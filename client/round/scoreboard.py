"""What a round has come to so far: the scores, the attempts, and the wins that the server has lost."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from client.agent import Attempt, Standing
from client.result import LevelResult, Result
from world.scene import Scene

_REPLAYS = 2
"""The game is noisy, so the same shots need not win again. After these, the agent takes over."""
_WORTH_A_REPLAY = 10_000
_SAME_PLACE = 1.0


class Scoreboard:
    def __init__(self, levels: int) -> None:
        self.standings = {level: Standing(level) for level in range(1, levels + 1)}
        self.shots_fired: Counter[int] = Counter()
        self.attempts_begun: Counter[int] = Counter()
        self.replays: Counter[int] = Counter()
        self.cut_off: dict[int, Attempt] = {}
        """By level, attempts that a drop has ended. Their last shot may have been winning."""
        self.recorded = self.scores
        """The server's latest list, with no reading of our own in it."""
        self._unchecked: set[int] = set()

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(standing.best for standing in self.standings.values())

    def take_scores(self, scores: Sequence[int]) -> None:
        """The server's list outranks our memory."""
        self.recorded = tuple(scores)
        for (level, standing), best in zip(self.standings.items(), scores, strict=True):
            self.standings[level] = replace(standing, best=best)

    def take_best_of_all(self, scores: Sequence[int]) -> None:
        for (level, standing), best in zip(self.standings.items(), scores, strict=True):
            self.standings[level] = replace(standing, best_of_all=best)

    def add(self, level: int, attempt: Attempt) -> None:
        standing = self.standings[level]
        self.standings[level] = replace(standing, attempts=(*standing.attempts, attempt))

    def count(self, level: int, score: int) -> None:
        """Our own reading stands in for a recorded score until the server's list is read."""
        self.standings = {standing.level: standing for standing in self.with_pending(level, score)}

    def with_pending(self, level: int, score: int) -> tuple[Standing, ...]:
        """The standings as they will be once a load has recorded that score."""
        return tuple(
            replace(it, best=max(it.best, score)) if it.level == level else it
            for it in self.standings.values()
        )

    def take_lost_win(self, standings: Sequence[Standing]) -> tuple[int, Attempt] | None:
        """The win that the server lacks most, or else an attempt that was cut off. It counts as replayed."""
        wins = [
            (standing, attempt)
            for standing in standings
            for attempt in standing.attempts
            if attempt.won and self.replays[standing.level] < _REPLAYS
            if not standing.best or attempt.score >= standing.best + _WORTH_A_REPLAY
        ]
        if not wins:
            unsolved = (it.level for it in standings if it.level in self.cut_off and not it.best)
            return next(((level, self.cut_off.pop(level)) for level in unsolved), None)
        standing, attempt = max(
            wins, key=lambda win: (not win[0].best, -self.replays[win[0].level], win[1].score)
        )
        self.replays[standing.level] += 1
        return standing.level, attempt

    def recall(self, attempts: Iterable[tuple[int, Attempt]]) -> None:
        """Takes in attempts from before a restart."""
        for level, attempt in attempts:
            if level in self.standings:
                self.add(level, attempt)
                self._unchecked.add(level)

    def forget_if_other(self, level: int, opening: Scene) -> bool:
        """Recalled attempts may be of another round, with another level under this number."""
        if level not in self._unchecked:
            return False
        self._unchecked.remove(level)
        standing = self.standings[level]
        if any(have_same_pigs(opening, it.shots[0].before) for it in standing.attempts if it.shots):
            return False
        self.standings[level] = replace(standing, attempts=())
        return True

    def result(self, seconds: float) -> Result:
        levels = tuple(
            LevelResult(level, standing.best, self.attempts_begun[level], self.shots_fired[level])
            for level, standing in self.standings.items()
        )
        return Result(levels, seconds)


def have_same_pigs(one: Scene, other: Scene) -> bool:
    return len(one.pigs) == len(other.pigs) and has_no_new_pig(one, other)


def has_no_new_pig(now: Scene, then: Scene) -> bool:
    """Whether each pig stands where one stood then."""
    return all(
        any(math.dist((pig.x, pig.y), (it.x, it.y)) < _SAME_PLACE for it in then.pigs) for pig in now.pigs
    )

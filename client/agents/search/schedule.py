"""How to spend the round: what a second is worth on each level."""

import heapq
from collections.abc import Mapping, Sequence
from statistics import fmean

from client.agent import Standing

# Seconds on the official server.
_LOAD, _SHOT, _WON_PAGE = 6.0, 8.0, 10.0
_USUAL_SHOTS = 3

_FIRST_WIN, _LEAST_FIRST_WIN, _BETTER_WIN = 45_000, 15_000, 2_000
_UNFORESEEN = 400
"""What luck adds to any attempt."""
_RIVAL_SHARE = 0.25
"""Of a rival's lead on a level, which proves that more is to be had there."""
_FADING_HOPE = 0.85
"""With each attempt, for a gain that the search does not see."""
_PATIENCE = 3
"""After so many attempts, half of what the model still promises is its own error."""
_KEPT_PROMISE = 0.6
"""The same share, within an attempt."""
_MOST_ATTEMPTS = 300


class Schedule:
    def __init__(
        self, standings: Sequence[Standing], gains: Mapping[int, float], seconds_left: float
    ) -> None:
        """`gains` are what the search expects of a new attempt, for the levels that it has studied."""
        self._standings, self._seconds_left = standings, seconds_left
        expected = {it.level: _gain(it, gains.get(it.level)) for it in standings}
        self.rates = {it.level: _rate(it, expected[it.level]) for it in standings}
        """Points a second."""
        self._later_gains = {level: min(_BETTER_WIN, gain) for level, gain in expected.items()}

    @property
    def is_last_attempt(self) -> bool:
        return self._seconds_left < _seconds_for(_USUAL_SHOTS)

    def next_level(self) -> int:
        """Near the end, one whose win can still be recorded."""
        in_time = [it for it in self._standings if _seconds_to_win(it) < self._seconds_left]
        quickest = min(self._standings, key=_seconds_to_win)
        return max(in_time or [quickest], key=lambda it: self.rates[it.level]).level

    def is_worth_going_on(self, gain: float, clear_chance: float = 0) -> bool:
        """Giving up makes room for the attempt that would just have been left out of the round."""
        spare = max(0, self._seconds_left - _seconds_for(_USUAL_SHOTS))
        room = 1 + int(min(spare / fmean(map(_seconds, self._standings)), _MOST_ATTEMPTS))
        later = (_rate(it, self._later_gains[it.level], n) for it in self._standings for n in range(1, room))
        last_in = heapq.nlargest(room, (*self.rates.values(), *later))[-1]
        return _KEPT_PROMISE * gain > last_in * (_SHOT + _WON_PAGE * clear_chance)


def _gain(standing: Standing, expected: float | None) -> float:
    if expected is None:
        expected = _BETTER_WIN if standing.is_solved else _FIRST_WIN
    rivals_lead = _RIVAL_SHARE * (standing.best_of_all - standing.best)
    upper_bound = max(rivals_lead, 0 if standing.is_solved else _LEAST_FIRST_WIN)
    return _UNFORESEEN + max(expected, upper_bound * _FADING_HOPE ** len(standing.attempts))


def _rate(standing: Standing, gain: float, more_attempts: int = 0) -> float:
    return gain / (1 + (len(standing.attempts) + more_attempts) / _PATIENCE) / _seconds(standing)


def _seconds(standing: Standing) -> float:
    recent = [_LOAD + _SHOT * len(it.shots) + _WON_PAGE * it.won for it in standing.attempts[-3:]]
    return fmean([_seconds_for(_USUAL_SHOTS), *recent])


def _seconds_to_win(standing: Standing) -> float:
    wins = [len(it.shots) for it in standing.attempts if it.won]
    return _seconds_for(min(wins, default=_USUAL_SHOTS))


def _seconds_for(shots: int) -> float:
    return _LOAD + _SHOT * shots + _WON_PAGE

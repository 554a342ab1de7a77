"""Our own count of the round's time, which no message gives."""

import math

from protocol.clock import Clock

_START_UNCERTAINTY = 3.0
"""The server's clock has run for up to this many seconds when we have read its first reply."""
_LONGEST_DELAY = 60.0
"""A first reply that takes longer has waited for the operator."""
_LAST_MOMENT = 2.0
"""Seconds left at which a request may be the last that the server takes."""
_LAST_SHOT = 12.0
"""With the 15 s that a safe shot adds at the end, this leaves time for a slow collapse and its won page."""


class RoundTime:
    def __init__(self, clock: Clock) -> None:
        self.length = self._announced = math.inf
        self._clock = clock
        self._starts: list[float] = []
        """When the server's clock may have started. We go by the earliest, lest time-up surprise us."""
        self._latest_starts: list[float] = []
        """Those of the present connection."""

    @property
    def played(self) -> float:
        return self._clock.now() - self._starts[0] if self._starts else 0

    @property
    def left(self) -> float:
        return self.length - _START_UNCERTAINTY - self.played

    @property
    def is_too_late_to_shoot(self) -> bool:
        """A win could not be recorded any more."""
        return self.left < _LAST_SHOT

    @property
    def until_last_moment(self) -> float:
        return max(0, self.left - _LAST_MOMENT)

    def reset(self, length: float, played: float | None = None) -> None:
        """`played` is of a round that is resumed."""
        self.length = self._announced = length
        self._starts = [] if played is None else [self._clock.now() - played]

    def note_admission(self, at: float, rejoined: float | None = None) -> None:
        """The server has given its first reply on a connection. That may be the start of a new round.

        After a drop, a slow reply may be the link's doing, and the round as old as when we `rejoined`.
        """
        self._latest_starts = [at]
        if rejoined is not None and _START_UNCERTAINTY < at - rejoined < _LONGEST_DELAY:
            self._latest_starts.insert(0, rejoined)
        self._starts += self._latest_starts

    def note_server_reset(self) -> None:
        self.length, self._starts = self._announced, list(self._latest_starts)

    def note_that_play_goes_on(self, at: float) -> None:
        """Past our deadline, the server must have begun anew when we joined it again, or keep no time."""
        while self._starts and max(at, self._starts[-1]) - self._starts[0] > self.length + _START_UNCERTAINTY:
            if len(self._starts) > 1:
                del self._starts[0]
            else:
                self.length = math.inf

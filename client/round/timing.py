"""Our own count of the round's time, which no message gives."""

import math

from protocol.clock import Clock

_START_UNCERTAINTY = 3.0
"""The server's clock has run for up to this many seconds when we have read its first reply."""
LAST_MOMENT = 2.0
"""Seconds left at which a request may be the last that the server takes."""
_LAST_SHOT = 12.0
"""With the 15 s that a safe shot adds at the end, this leaves time for a slow collapse and its won page."""


class RoundTime:
    def __init__(self, clock: Clock) -> None:
        self.length = math.inf
        self._clock = clock
        self._start: float | None = None
        self._joined = -math.inf

    @property
    def has_started(self) -> bool:
        return self._start is not None

    @property
    def played(self) -> float:
        return 0 if self._start is None else self._clock.now() - self._start

    @property
    def left(self) -> float:
        return self.length - _START_UNCERTAINTY - self.played

    @property
    def is_too_late_to_shoot(self) -> bool:
        """A win could not be recorded any more."""
        return -2 * _START_UNCERTAINTY < self.left < _LAST_SHOT

    def reset(self, length: float) -> None:
        self.length, self._start = length, None

    def join(self, played: float) -> None:
        """Play begins or goes on, that many seconds into the round."""
        self._joined = self._clock.now()
        self._start = self._joined - played

    def note_that_play_goes_on(self) -> None:
        """Past our deadline, the server must have begun anew when we last joined, or keep no time."""
        if self.played > self.length + _START_UNCERTAINTY:
            if self._start == self._joined:
                self.length = math.inf
            self._start = self._joined

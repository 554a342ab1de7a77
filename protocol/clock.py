"""The time of a round, which both ends are given rather than read from the machine."""

import asyncio
import contextlib
import time
from collections.abc import Iterator


class Clock:
    """Real time, in seconds."""

    def now(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    @contextlib.contextmanager
    def computing(self) -> Iterator[None]:
        """Marks work that goes on beside the event loop."""
        yield


class SkippingClock(Clock):
    """Real time while anyone computes, and a jump over the rest of each wait.

    It serves one client and its server, who take turns to wait because only one request is ever outstanding.
    """

    def __init__(self) -> None:
        self._skipped = 0.0
        self._computations = 0
        self._idle = asyncio.Event()

    def now(self) -> float:
        return super().now() + self._skipped

    async def sleep(self, seconds: float) -> None:
        wake = self.now() + seconds
        await asyncio.sleep(0)
        while self._computations and self.now() < wake:
            self._idle.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), wake - self.now())
        self._skipped += max(0, wake - self.now())

    @contextlib.contextmanager
    def computing(self) -> Iterator[None]:
        self._computations += 1
        try:
            yield
        finally:
            self._computations -= 1
            self._idle.set()

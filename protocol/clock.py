"""The time of a round, which both ends are given rather than read from the machine."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Iterator
from typing import TypeVar

Answer = TypeVar("Answer")

_TICK = 0.001
_TICKS_OF_SILENCE = 5
"""Enough turns of the event loop for whatever is on its way through a loopback socket."""


class Clock:
    """Real time, in seconds."""

    def now(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def wait_for(self, answer: Awaitable[Answer], seconds: float) -> Answer:
        """Raises TimeoutError."""
        async with asyncio.timeout(seconds):
            return await answer

    @contextlib.contextmanager
    def computing(self) -> Iterator[None]:
        """Marks work that goes on beside the event loop."""
        yield


class SkippingClock(Clock):
    """Real time while anyone computes, and a jump over the rest of each wait.

    It serves one client and its server in one event loop, who take turns to sleep.
    """

    def __init__(self) -> None:
        self._skipped = 0.0
        self._sleeps = self._computations = 0
        self._deadlines: list[float] = []
        self._idle = asyncio.Event()
        self._stopped_at: float | None = None

    def now(self) -> float:
        return super().now() + self._skipped if self._stopped_at is None else self._stopped_at

    @contextlib.contextmanager
    def stopped(self) -> Iterator[None]:
        """No time passes meanwhile."""
        self._stopped_at = stopped_at = self.now()
        try:
            yield
        finally:
            self._skipped, self._stopped_at = stopped_at - super().now(), None

    async def sleep(self, seconds: float) -> None:
        wake = self.now() + seconds
        self._sleeps += 1
        await asyncio.sleep(0)
        while self._computations and self.now() < wake:
            self._idle.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), wake - self.now())
        self._skipped += max(0, wake - self.now())

    async def wait_for(self, answer: Awaitable[Answer], seconds: float) -> Answer:
        """Jumps to the deadline only once nobody else is doing anything."""
        deadline, task, silent_ticks = self.now() + seconds, asyncio.ensure_future(answer), 0
        self._deadlines.append(deadline)
        try:
            while self.now() < deadline and silent_ticks < _TICKS_OF_SILENCE:
                sleeps = self._sleeps
                await asyncio.wait([task], timeout=_TICK)
                if task.done():
                    return task.result()
                is_others_turn = (
                    self._computations or self._sleeps > sleeps or deadline > min(self._deadlines)
                )
                silent_ticks = 0 if is_others_turn else silent_ticks + 1
        finally:
            self._deadlines.remove(deadline)
            task.cancel()
        await asyncio.wait([task])
        self._sleeps += 1
        self._skipped += max(0, deadline - self.now())
        raise TimeoutError

    @contextlib.contextmanager
    def computing(self) -> Iterator[None]:
        self._computations += 1
        try:
            yield
        finally:
            self._computations -= 1
            self._idle.set()

"""Runs an agent or vision beside the event loop, so that a slow or broken call costs only its own answer."""

import asyncio
import contextlib
import ctypes
import queue
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from types import FrameType, TracebackType
from typing import Any, TypeVar

from client.events import Emit, Failed
from client.events.failures import describe
from protocol.clock import Clock, SkippingClock

Answer = TypeVar("Answer")

_POLL = 0.1
"""Seconds between looks for a breakpoint."""


class DeadlineThread:
    def __init__(self, name: str, longest: float, clock: Clock, emit: Emit) -> None:
        """A job that has run for `longest` seconds counts as hung."""
        self._name, self._longest, self._clock, self._emit = name, longest, clock, emit
        self._worker = _Worker()
        self._job: Future[Any] | None = None
        self._job_started = 0.0
        self._lateness: TimeoutError | None = None

    def close(self) -> None:
        self._worker.stop()

    @contextlib.contextmanager
    def meanwhile(self, what: str, job: Callable[[Callable[[], bool]], None]) -> Iterator[None]:
        """Runs a job during the block, if the worker is free. The job is given a way to ask for the end."""
        if self._job and not self._job.done():
            yield
            return
        is_over, loop = threading.Event(), asyncio.get_running_loop()
        with contextlib.ExitStack() as computing:

            def ended(future: Future[None]) -> None:
                computing.close()
                if error := future.exception():
                    self._emit(Failed(f"{self._name} failed to {what}: {describe(error)}", error))

            computing.enter_context(self._clock.computing())
            self._job = self._worker.submit(partial(job, is_over.is_set))
            self._job.add_done_callback(lambda it: loop.is_closed() or loop.call_soon_threadsafe(ended, it))
            try:
                yield
            finally:
                is_over.set()
                self._job_started = self._clock.now()

    async def ask(self, what: str, job: Callable[[], Answer], seconds: float) -> Answer | None:
        """None if the job fails or is late, or if an earlier late one is still running."""
        deadline = self._clock.now() + seconds
        if not await self._wait_for_job(deadline):
            self._emit(Failed(f"{self._name} is still busy, so it was not asked to {what}", self._lateness))
            return None
        future = self._worker.submit(job)
        self._job, self._job_started = future, self._clock.now()
        await self._wait_for_job(deadline)
        if not future.done():
            self._emit(Failed(f"{self._name} took over {seconds:.1f} s to {what}", self._lateness))
        elif error := future.exception():
            self._emit(Failed(f"{self._name} failed to {what}: {describe(error)}", error))
        else:
            return future.result()
        return None

    async def _wait_for_job(self, deadline: float) -> bool:
        """Whether the worker is free by the deadline. One that hangs is replaced."""
        if self._job and not self._job.done():
            hung_at = self._job_started + self._longest
            ending = asyncio.wrap_future(self._job)
            try:
                with self._clock.computing():
                    while not ending.done() and (left := min(deadline, hung_at) - self._clock.now()) > 0:
                        await asyncio.wait([ending], timeout=min(left, _POLL))
                        await self._sit_out_breakpoint()
            finally:
                if not ending.cancel():
                    ending.exception()  # or asyncio would log it
            if not self._job.done():
                self._lateness = self._worker.lateness()
                if self._clock.now() < hung_at - 0.01:
                    return False
                self._worker.interrupt()
                self._worker = _Worker()
        self._job = None
        return True

    async def _sit_out_breakpoint(self) -> None:
        """Only a local round can wait. On a server, a forgotten breakpoint is a hang like any other."""
        if isinstance(self._clock, SkippingClock) and self._worker.is_in_debugger:
            with self._clock.stopped():
                while self._worker.is_in_debugger:  # noqa: ASYNC110 (pdb sends no signal)
                    await asyncio.sleep(_POLL)


class _Interrupted(BaseException):
    pass


class _Worker:
    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        # An executor's threads are joined at exit, where a hung one would keep the program alive.
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[], Answer]) -> Future[Answer]:
        future: Future[Answer] = Future()
        future.set_running_or_notify_cancel()
        self._jobs.put((job, future))
        return future

    def stop(self) -> None:
        self._jobs.put(None)

    @property
    def is_in_debugger(self) -> bool:
        return any(frame.f_globals.get("__name__") == "bdb" for frame, _ in self._stack())

    def lateness(self) -> TimeoutError:
        """An error whose traceback shows what the thread is doing now."""
        trace = None
        for frame, line in self._stack():
            trace = TracebackType(trace, frame, -1, line or 0)
        return TimeoutError("it was still at work here").with_traceback(trace)

    def _stack(self) -> list[tuple[FrameType, int]]:
        """The innermost frame first."""
        frame = sys._current_frames().get(self._thread.ident or 0)
        return list(traceback.walk_stack(frame)) if frame else []

    def interrupt(self) -> None:
        """Ends the thread at its next line of Python. An endless loop would otherwise slow all the rest."""
        thread = ctypes.c_ulong(self._thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Interrupted))
        self.stop()

    def _work(self) -> None:
        with contextlib.suppress(_Interrupted):
            while task := self._jobs.get():
                job, future = task
                try:
                    future.set_result(job())
                except _Interrupted:
                    return
                except BaseException as error:  # exit() and the like must not end the round
                    # asyncio cannot carry a StopIteration.
                    is_plain = isinstance(error, Exception) and not isinstance(error, StopIteration)
                    carried = error if is_plain else RuntimeError(repr(error))
                    future.set_exception(carried.with_traceback(error.__traceback__))

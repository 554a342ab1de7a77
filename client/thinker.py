"""Runs an agent's methods beside the event loop, so that a slow or broken one costs only its own answer."""

import asyncio
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from client.events import Emit, Failed
from protocol.clock import Clock

Answer = TypeVar("Answer")


class Thinker:
    def __init__(self, clock: Clock, emit: Emit) -> None:
        self._clock, self._emit = clock, emit
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._late_job: Future[Any] | None = None
        # An executor's threads are joined at exit, where a hung agent would keep the program alive.
        threading.Thread(target=self._work, name="agent", daemon=True).start()

    def close(self) -> None:
        self._jobs.put(None)

    async def ask(self, what: str, job: Callable[[], Answer], seconds: float) -> Answer | None:
        """None if the job fails or is late, or if an earlier late one is still running."""
        if self._late_job and not self._late_job.done():
            self._emit(Failed(f"the agent is still busy, so it was not asked to {what}"))
            return None
        future: Future[Answer] = Future()
        self._jobs.put((job, future))
        answer = asyncio.wrap_future(future)
        with self._clock.computing():
            await asyncio.wait([answer], timeout=max(0, seconds))
        if answer.cancel():
            self._late_job = future
            self._emit(Failed(f"the agent took over {seconds:.1f} s to {what}"))
        elif error := answer.exception():
            self._emit(Failed(f"the agent failed to {what}: {error!r}", error))
        else:
            return answer.result()
        return None

    def _work(self) -> None:
        while task := self._jobs.get():
            job, future = task
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except SystemExit:
                    future.set_exception(RuntimeError("it called exit()"))
                except Exception as error:
                    future.set_exception(error)

"""Keeps every core simulating. The jobs run in other processes, where a crash costs only their answers."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from time import monotonic
from typing import Any, NamedTuple

import cv2
import loky
import psutil
import structlog

_POLL = 0.01
_HUNG = 20.0
"""Seconds. A job takes a tenth of one."""


class Job(NamedTuple):
    work: Callable[[], Any]
    """Runs in a worker."""
    take: Callable[[Any], None]
    """Is given the answer, in the agent's thread."""
    rollouts: int


class WorkerPool:
    def __init__(self, cores: int) -> None:
        """With 0 cores, jobs run in this process, one by one, and so repeatably."""
        self._cores, self.rollouts = cores, 0
        self._running: dict[Future[Any], tuple[Job, float]] = {}
        wait([self._pool().submit(_warm_up) for _ in range(cores)])

    def work(self, next_job: Callable[[], Job | None], is_over: Callable[[], bool]) -> None:
        """Until it is over or no job is left. Answers that come later are taken in the next call."""
        while not is_over():
            # One job more than workers, so that none waits for its next.
            job = next_job() if len(self._running) <= self._cores else None
            self.rollouts += job.rollouts if job else 0
            if job and self._cores:
                self._running[self._pool().submit(job.work)] = job, monotonic()
            elif job:
                job.take(job.work())
            elif self._running:
                self._collect()
            else:
                return

    def _collect(self) -> None:
        done, _ = wait(self._running, _POLL, FIRST_COMPLETED)
        for future in done:
            job, _ = self._running.pop(future)
            if error := future.exception():
                structlog.get_logger().warning("a simulation failed", error=repr(error))
            else:
                job.take(future.result())
        if not done and monotonic() - min(since for _, since in self._running.values()) > _HUNG:
            structlog.get_logger().warning("a simulation hangs; starting new workers")
            self._pool().shutdown(kill_workers=True)  # type: ignore[call-arg]
            self._running.clear()

    def _pool(self) -> Executor:
        """One for the whole process, and a new one if a worker has died.

        Unlike the standard library's, its workers do not run the user's script again.
        """
        pool: Executor = loky.get_reusable_executor(
            self._cores, timeout=None, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
        )
        return pool


_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


def _start_worker(parent: int) -> None:
    def leave_with_parent() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            os._exit(0)

    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _warm_up() -> None:
    import client.agents.search.jobs  # noqa: F401

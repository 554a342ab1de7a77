"""Worker processes, for the search and for the lab. A crash in one costs only the answers under way."""

import contextlib
import functools
import importlib
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from time import monotonic, sleep
from typing import Any, NamedTuple, TypeVar

import cv2
import loky
import psutil
import structlog

Result = TypeVar("Result")

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}

# In seconds.
_POLL, _PARENT_POLL, _STARTING = 0.01, 0.2, 30.0
_HUNG = 20.0
"""A job of the search takes a tenth of a second."""


def usable_cores(limit: int | None = None) -> int:
    """Within this process's CPU affinity and its container's quota."""
    cores: int = loky.cpu_count()
    return cores if limit is None else min(cores, limit)


class WorkerPool:
    """Unlike the standard library's, its workers do not run the user's script again."""

    def __init__(self, cores: int, preload: str = __name__) -> None:
        """Returns once every worker has imported the module `preload`."""
        self._cores, self._preload = cores, preload
        started = self._start()
        all(started.acquire(timeout=_STARTING) for _ in range(cores))

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        """Starts new workers if one has died, or if they were killed."""
        try:
            future: Future[Result] = self._executor.submit(work)
        except (BrokenExecutor, loky.process_executor.ShutdownExecutorError):
            self._start()
            future = self._executor.submit(work)
        return future

    def kill(self) -> None:
        """A worker that is stopped or hung would never answer a request to leave."""
        self._executor.shutdown(kill_workers=True)

    def _start(self) -> Any:
        """Gives a semaphore that each worker releases when it is ready."""
        started = loky.backend.get_context().Semaphore(0)
        self._executor = loky.ProcessPoolExecutor(
            self._cores,
            initializer=_start_worker,
            initargs=(os.getpid(), self._preload, started),
            env=ONE_THREAD,
        )
        # Left to loky's daemon thread, the queue may be half freed at exit, which is reported as a leak.
        self._queue = self._executor._call_queue
        self._executor.submit(int)  # the first job starts the workers
        # At exit loky waits for its workers, before `atexit` runs. Of these hooks, the latest runs first.
        threading._register_atexit(self.kill)  # type: ignore[attr-defined]
        return started


def _start_worker(parent: int, preload: str, started: Any) -> None:
    end_with_parent(parent)
    cv2.setNumThreads(1)
    importlib.import_module(preload)
    started.release()


def end_with_parent(pid: int, tidy_up: Callable[[], None] = lambda: None) -> None:
    """Leaves Ctrl-C to the parent, and ends this process once the parent has ended, even if it was killed."""

    def watch() -> None:
        with contextlib.suppress(psutil.Error):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                sleep(_PARENT_POLL)
        tidy_up()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Job(NamedTuple):
    work: Callable[[], Any]
    """Runs in a worker."""
    take: Callable[[Any], None]
    """Is given the answer, in the agent's thread."""
    rollouts: int


_shared_pool = functools.cache(WorkerPool)
"""A program that makes one agent after another starts their workers once."""


class JobRunner:
    """Keeps every core busy with jobs that are made up as it goes."""

    def __init__(self, cores: int, preload: str = __name__) -> None:
        """With 0 cores, jobs run in this process, one by one, and so repeatably."""
        self._cores, self.rollouts = cores, 0
        self._pool = _shared_pool(cores, preload) if cores else None
        self._running: dict[Future[Any], tuple[Job, float]] = {}

    def work(self, next_job: Callable[[], Job | None], is_over: Callable[[], bool]) -> None:
        """Until it is over or no job is left. Answers that come later are taken in the next call."""
        while not is_over():
            # One job more than workers, so that none waits for its next.
            job = next_job() if len(self._running) <= self._cores else None
            self.rollouts += job.rollouts if job else 0
            if job and self._pool:
                self._running[self._pool.submit(job.work)] = job, monotonic()
            elif job:
                job.take(job.work())
            elif self._pool and self._running:
                self._collect(self._pool)
            else:
                return

    def _collect(self, pool: WorkerPool) -> None:
        done, _ = wait(self._running, _POLL, FIRST_COMPLETED)
        for future in done:
            job, _ = self._running.pop(future)
            if error := future.exception():
                structlog.get_logger().warning("a simulation failed", error=repr(error))
            else:
                job.take(future.result())
        if not done and monotonic() - min(since for _, since in self._running.values()) > _HUNG:
            structlog.get_logger().warning("a simulation hangs; starting new workers")
            pool.kill()
            self._running.clear()

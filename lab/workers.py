"""Runs jobs on all cores, or on a cluster."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import cv2

from lab.cluster import Cluster

Input = TypeVar("Input")
Result = TypeVar("Result")
Tracker = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes on items while it shows progress, given their number and their name."""

_FEWEST_JOBS = 16
"""Fewer are done sooner than workers start."""
_MOST_ON_WINDOWS = 61
"""It cannot wait for more processes."""


def usable_cores(limit: int | None = None) -> int:
    """Those that this process may run on."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, limit or cores)


class Mapper(contextlib.AbstractContextManager["Mapper"]):
    """A `map` that keeps the order. Jobs and their inputs must be picklable.

    A job may read only the files whose paths are its input, since a cluster sees no others.
    """

    def __init__(
        self,
        cores: int | None = None,
        track: Tracker = lambda items, count, name: items,
        cluster: Cluster | None = None,
    ) -> None:
        self.track = track
        self._cores, self._cluster = cores, cluster
        self._pool: ProcessPoolExecutor | None = None

    def __call__(
        self, job: Callable[[Input], Result], inputs: Sequence[Input], name: str = "", are_long: bool = False
    ) -> Iterator[Result]:
        """Progress is shown if the inputs have a name. Long jobs are worth workers, however few."""
        results = (
            self._cluster.map(job, inputs, self._cores) if self._cluster else self._map(job, inputs, are_long)
        )
        return iter(self.track(results, len(inputs), name) if name else results)

    def _map(
        self, job: Callable[[Input], Result], inputs: Sequence[Input], are_long: bool
    ) -> Iterator[Result]:
        cores = usable_cores(self._cores)
        if self._pool is None and cores > 1 and len(inputs) >= (2 if are_long else _FEWEST_JOBS):
            cores = min(cores, _MOST_ON_WINDOWS) if sys.platform == "win32" else cores
            # Spawned, as on Windows: a forked copy of OpenCV's threads can deadlock.
            self._pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start_worker)
        return self._pool.map(job, inputs) if self._pool else map(job, inputs)

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Runs jobs on all cores."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import cv2

Input = TypeVar("Input")
Result = TypeVar("Result")
Tracker = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes on items while it shows progress, given their number and their name."""

_FEWEST_JOBS = 16
"""Fewer are done sooner than workers start."""


class Mapper(contextlib.AbstractContextManager["Mapper"]):
    """A `map` that keeps the order. Jobs and their inputs must be picklable."""

    def __init__(self, cores: int | None = None, track: Tracker = lambda items, count, name: items) -> None:
        self.track = track
        self._cores = cores or os.cpu_count() or 1
        self._pool: ProcessPoolExecutor | None = None

    def __call__(
        self, job: Callable[[Input], Result], inputs: Sequence[Input], name: str = ""
    ) -> Iterator[Result]:
        """Progress is shown if the inputs have a name."""
        if self._pool is None and self._cores > 1 and len(inputs) >= _FEWEST_JOBS:
            # Spawned, as on Windows: a forked copy of OpenCV's threads can deadlock.
            self._pool = ProcessPoolExecutor(
                min(self._cores, _FEWEST_JOBS), multiprocessing.get_context("spawn"), _start_worker
            )
        results = self._pool.map(job, inputs) if self._pool else map(job, inputs)
        return iter(self.track(results, len(inputs), name) if name else results)

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer

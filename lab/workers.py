"""Runs jobs on all cores, or on a cluster."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from client.workers import WorkerPool, usable_cores
from lab.cluster import Cluster

Input = TypeVar("Input")
Result = TypeVar("Result")
Tracker = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes on items while it shows progress, given their number and their name."""

_FEWEST_JOBS = 16
"""Fewer are done sooner than workers start."""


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
        self._pool: WorkerPool | None = None

    @property
    def is_remote(self) -> bool:
        return self._cluster is not None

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
            self._pool = WorkerPool(cores)
        if self._pool is None:
            return map(job, inputs)
        futures = deque(self._pool.submit(partial(job, it)) for it in inputs)
        return (futures.popleft().result() for _ in inputs)

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.kill()

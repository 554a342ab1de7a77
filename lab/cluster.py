"""Runs jobs on the workers of a Dask cluster, which need the same fowlplay but share no disk with us."""

import contextlib
import functools
import hashlib
import io
import logging
import pickle
import tempfile
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cv2

from lab.sources import sources
from vision.pictures import MAX_FILE_BYTES
from world.errors import InputError

Input = TypeVar("Input")
Result = TypeVar("Result")

# In seconds.
_CONNECTING = 5
_POLL = 0.5
_WITHOUT_WORKERS = 60
"""A worker that dies is usually started again."""

_QUEUED_FOR_A_CORE = 4
_ONE_AT_A_TIME = threading.Lock()
"""The physics engine keeps its worlds in one table, which threads must not share."""


class MachineLost(Exception):
    """The machine that a job was meant for has left the cluster."""


class Cluster(contextlib.AbstractContextManager["Cluster"]):
    """A job whose worker dies is run again on another."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError('--cluster needs Dask: in the clone, run pip install ".[cluster]"') from None
        for name in ("distributed", "distributed.client"):  # what matters comes as an exception
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        self._dask: Any = distributed
        try:
            self._client = self._dask.Client(address, timeout=_CONNECTING, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def machines(self) -> Counter[str]:
        """The cores of each, where a worker's thread stands for one. Waits a while if there are none."""
        cores: Counter[str] = Counter()
        for _ in range(round(_WITHOUT_WORKERS / _POLL)):
            with self._naming_failures():
                for worker, threads in self._client.nthreads().items():
                    cores[self._dask.comm.get_address_host(worker)] += threads
            if cores:
                return cores
            time.sleep(_POLL)
        raise InputError(f"the cluster at {self._address} has lost all its workers")

    def map(
        self, job: Callable[[Input], Result], inputs: Iterable[Input], cores: int | None = None
    ) -> Iterator[Result]:
        """In order. An input that is a picture's path, or a plain tuple with some, takes its files along."""
        packed = _packed(functools.partial(_with_files, job))
        most = cores or _QUEUED_FOR_A_CORE * self.machines().total()
        futures: deque[Any] = deque()
        for it in inputs:
            futures.append(self._submit(packed, _each_part(it, Path, _File.read)))
            if len(futures) >= most:
                yield self._result(futures.popleft(), self.machines)
        while futures:
            yield self._result(futures.popleft(), self.machines)

    def run_on(
        self, machine: str, job: Callable[[Input], Result], given: Input, on_wait: Callable[[], None]
    ) -> Result:
        """For a long job, which should call `check_wanted` often. Raises MachineLost."""

        def wait() -> None:
            on_wait()
            if machine not in self.machines():
                raise MachineLost

        future = self._submit(_packed(job), given, workers=[machine])
        try:
            result: Result = self._result(future, wait)
        finally:
            future.release()
        return result

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_CONNECTING)
            digests = self._client.run(_code_digest)
        except TimeoutError:
            start = f"dask worker {self._address} --nworkers auto --nthreads 1"
            raise InputError(f"the cluster at {self._address} has no worker; start some: {start}") from None
        except Exception as error:
            raise InputError(f"the cluster at {self._address} cannot run fowlplay: {error}") from None
        for worker, digest in digests.items():
            _require_same_code(digest, f"the worker at {worker}")

    def _submit(self, job: bytes, given: object, **placing: object) -> Any:
        # As bytes, since Dask would look inside tuples and dataclasses, and rebuild them.
        with self._naming_failures():
            return self._client.submit(_run, _code_digest(), job, _packed(given), pure=False, **placing)

    def _result(self, future: Any, on_wait: Callable[[], object]) -> Any:
        while True:
            with self._naming_failures(), contextlib.suppress(TimeoutError):
                return pickle.loads(future.result(timeout=_POLL))
            on_wait()

    @contextlib.contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except self._dask.KilledWorker:
            raise InputError(f"workers of the cluster at {self._address} keep dying on one job") from None
        except (CancelledError, OSError, self._dask.client.ClosedClientError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"the cluster at {self._address} has failed: {cause}") from None


def connected(address: str | None) -> contextlib.AbstractContextManager[Cluster | None]:
    return Cluster(address) if address else contextlib.nullcontext()


def check_wanted() -> None:
    """On a worker, raises if the caller has gone. Dask cannot stop a job that has begun."""
    import distributed

    worker = distributed.get_worker()
    if worker.state.tasks[worker.get_current_task()].state == "cancelled":
        raise CancelledError


@functools.cache
def _code_digest() -> str:
    digest = hashlib.sha256()
    for path in sources("arena", "client", "lab", "learner", "planner", "protocol", "vision", "world"):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # git changes line ends on Windows
    return digest.hexdigest()


def _require_same_code(digest: str, who: str) -> None:
    if digest != _code_digest():
        raise InputError(f"{who} runs another version of fowlplay; install this one there, and restart it")


def _run(digest: str, job: bytes, given: bytes) -> bytes:
    _require_same_code(digest, "a worker that joined late")
    return _packed(pickle.loads(job)(pickle.loads(given)))


class _Packer(pickle.Pickler):
    def reducer_override(self, it: object) -> Any:
        # A Windows path cannot be unpickled on Linux, nor the other way round.
        return (Path, (it.as_posix(),)) if isinstance(it, Path) else NotImplemented


def _packed(it: object) -> bytes:
    packed = io.BytesIO()
    _Packer(packed).dump(it)
    return packed.getvalue()


class _File(NamedTuple):
    name: str
    content: bytes

    @staticmethod
    def read(path: Path) -> "_File":
        if not path.is_file():
            raise InputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
        with path.open("rb") as file:
            return _File(str(path), file.read(MAX_FILE_BYTES + 1))  # enough to be refused as too large


def _each_part(given: Any, kind: type, change: Callable[[Any], object]) -> Any:
    if type(given) is tuple:
        return tuple(_each_part(part, kind, change) for part in given)
    return change(given) if isinstance(given, kind) else given


def _with_files(job: Callable[[Any], Result], given: object) -> Result:
    cv2.setNumThreads(1)
    names: dict[Path, str] = {}

    def write(file: _File) -> Path:
        path = Path(folder, f"{len(names)}.file")
        path.write_bytes(file.content)
        names[path] = file.name
        return path

    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory() as folder:
        try:
            return job(_each_part(given, _File, write))
        except InputError as error:
            cause = str(error)
            for path, name in names.items():
                cause = cause.replace(str(path), name)
            raise InputError(cause) from None

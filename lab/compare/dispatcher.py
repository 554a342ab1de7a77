"""Hands out bouts to this machine or to a cluster, to be played side by side with the same cores."""

import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

from client.workers import usable_cores
from lab.cluster import Cluster, MachineLost, check_wanted
from lab.compare.bouts import ROOT, Bout, BoutResult, Entrant, learnt_files
from lab.compare.restarts import play_bout
from world.errors import InputError
from world.files import files_in, replace_file

_POLL = 0.5
_LEARNT = (".npz", ".json", ".sqlite", ".sqlite-wal")
_MOST_LOG_BYTES = 2**23


@dataclass(frozen=True)
class Dispatcher:
    cores: int | None = None
    """The most to use, of all machines together."""
    cluster: Cluster | None = None

    def machines(self) -> Mapping[str, int]:
        return self.cluster.machines() if self.cluster else {"here": usable_cores(self.cores)}

    def cores_each(self, bouts: Sequence[Bout], wished: int | None) -> int:
        """By default one, unless the bouts cannot but take turns."""
        most = max(self.machines().values())
        most = min(most, self.cores or most)
        if wished and wished > most:
            raise InputError(f"--cores-each {wished} is more than the {most} that a machine has to give")
        take_turns = len(bouts) == 1 or all(bout.entrant.needs_fixed_port for bout in bouts)
        return wished or (most if take_turns and not self.cluster else 1)

    def play_all(
        self,
        bouts: Sequence[Bout],
        log_of: Callable[[Bout], Path],
        on_progress: Callable[[Bout, float], None],
    ) -> Generator[tuple[Bout, BoutResult], None, None]:
        """As they end. Closing it stops those that are under way."""
        # Those that take turns start first, as they will end last.
        waiting = sorted(bouts, key=lambda bout: not bout.entrant.needs_fixed_port)
        running: dict[Future[BoutResult], tuple[Bout, str]] = {}
        stopped = threading.Event()

        def play(bout: Bout, machine: str) -> BoutResult:
            def go_on(seconds: float = 0) -> None:
                if stopped.is_set():
                    raise CancelledError
                on_progress(bout, seconds)

            if self.cluster is None:
                return play_bout(bout, log_of(bout), go_on)
            played, log = self.cluster.run_on(
                machine, _play_on_worker, (bout, *_files_to_send(bout.entrant)), go_on
            )
            replace_file(log_of(bout), log)
            return played

        with ThreadPoolExecutor(len(bouts) + 1) as threads:
            try:
                while waiting or running:
                    machines = self.machines()
                    for bout in list(waiting):
                        if machine := self._place(bout, machines, list(running.values())):
                            waiting.remove(bout)
                            running[threads.submit(play, bout, machine)] = bout, machine
                    if not running:
                        raise InputError(f"no machine is left that has {waiting[0].cores} cores for a bout")
                    # With a timeout, since Ctrl-C does not end a wait on Windows.
                    for future in wait(running, _POLL, FIRST_COMPLETED).done:
                        bout, _ = running.pop(future)
                        if isinstance(future.exception(), MachineLost):
                            waiting.insert(0, bout)
                        else:
                            yield bout, future.result()
            finally:
                stopped.set()

    def _place(
        self, bout: Bout, machines: Mapping[str, int], running: Sequence[tuple[Bout, str]]
    ) -> str | None:
        if self.cores and (len(running) + 1) * bout.cores > self.cores:
            return None
        free = dict(machines)
        for other, machine in running:
            clashes = bout.entrant.needs_fixed_port and other.entrant.needs_fixed_port
            free[machine] = 0 if clashes else free.get(machine, 0) - other.cores
        emptiest = max(free, key=free.__getitem__)
        return emptiest if free[emptiest] >= bout.cores else None


def _files_to_send(entrant: Entrant) -> tuple[Entrant, dict[str, bytes]]:
    """What a worker needs of our disk to play an agent, and the agent's name beside those files."""
    if entrant.command:
        return entrant, {}
    files = {f"data/{path.name}": path for path in learnt_files() if path.suffix in _LEARNT}
    source, _, class_name = entrant.name.rpartition(":")
    folder, top = None, source.partition(".")[0]
    if source.lower().endswith(".py"):
        folder, entrant = (
            Path(source).resolve().parent,
            Entrant(f"{Path(source).resolve().name}:{class_name}"),
        )
    elif source and (Path(f"{top}.py").is_file() or Path(top).is_dir()):
        folder = Path.cwd()
    if folder:
        files |= {f"agent/{it.relative_to(folder).as_posix()}": it for it in _modules_in(folder, top)}
    return entrant, {name: path.read_bytes() for name, path in files.items()}


def _modules_in(folder: Path, top: str = "") -> Iterator[Path]:
    yield from files_in(folder, ".py")
    for inner in folder.iterdir():
        is_package = (inner / "__init__.py").is_file() or (inner.name == top and inner.is_dir())
        if is_package and not (folder == ROOT and inner.name in sys.modules and inner.name != top):
            yield from _modules_in(inner)


def _play_on_worker(job: tuple[Bout, Entrant, dict[str, bytes]]) -> tuple[BoutResult, bytes]:
    """With the end of its log."""
    bout, entrant, files = job
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home, log = Path(folder), Path(folder, "log")
        (home / "agent").mkdir()
        for name, content in files.items():
            replace_file(home / name, content)
        played = play_bout(
            replace(bout, entrant=entrant), log, lambda _: check_wanted(), None if entrant.command else home
        )
        with log.open("rb") as file:
            file.seek(max(0, log.stat().st_size - _MOST_LOG_BYTES))
            return played.model_copy(update={"entrant": bout.entrant.name}), file.read()

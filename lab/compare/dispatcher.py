"""Hands out bouts to this machine or to a cluster, to be played side by side with the same cores."""

import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from client.workers import usable_cores
from lab.cluster import Cluster, MachineLost
from lab.compare.bouts import Bout, BoutResult
from lab.compare.remote import files_to_send, play_on_worker
from lab.compare.restarts import play_bout
from world.errors import InputError
from world.files import replace_file

_POLL = 0.5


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
                machine, play_on_worker, (bout, *files_to_send(bout.entrant)), go_on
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

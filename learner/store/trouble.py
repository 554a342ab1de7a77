"""Keeps trouble with storage away from play: writing in the background, and setting damaged files aside."""

import itertools
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

warn = logging.getLogger("fowlplay").warning


class BackgroundWriter:
    """Does its jobs in order, in a thread of its own. The program does not exit before they are done."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._executor = ThreadPoolExecutor(1)
        self._latest: list[Future[None]] = []
        self._told: set[str] = set()

    def submit(self, job: Callable[[], None]) -> None:
        self._latest = [self._executor.submit(self._run, job)]

    def wait(self) -> None:
        wait(self._latest)

    def _run(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:
            if str(error) not in self._told:
                self._told.add(str(error))
                warn("Play goes on, but %s cannot be stored: %s", self._what, error)


def set_aside(path: Path) -> str:
    """Renames a damaged file to a free name beside it, and says what became of it."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    try:
        aside = path.rename(next(name for name in names if not name.exists()))
        # SQLite would roll its journal back into the next database of that name.
        if (journal := Path(f"{path}-journal")).exists():
            journal.rename(f"{aside}-journal")
    except OSError:
        return "playing without it"
    return f"it is set aside as {aside.name}"

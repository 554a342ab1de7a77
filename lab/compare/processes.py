"""Runs a client in a process of its own, so that its crash is only its own, and leaves nothing running.

It is not one of `multiprocessing`'s, since a Dask worker may have no such children.
"""

import contextlib
import math
import os
import pickle
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import psutil
import pydantic

from client.workers import ONE_THREAD
from lab.compare.bouts import CORES_VARIABLE, Bout, BoutResult
from world.errors import InputError

# In seconds.
_POLL = 0.2
_STARTING = 30.0
_LEAVING = 2.0


class Report(pydantic.BaseModel, frozen=True):
    """One line from a bout's process."""

    played: BoutResult
    is_final: bool = False
    refusal: str | None = None
    """Why it cannot be played at all."""


def run_client(
    bout: Bout,
    earlier: BoutResult,
    scratch: Path,
    log: BinaryIO,
    on_progress: Callable[[float], None],
    home: Path | None,
) -> BoutResult:
    """Goes on from `earlier` until time is up or the client is in trouble, and ends all that it started."""
    # A rival is someone else's program, and must not be handed the broker's password.
    environment = {name: it for name, it in os.environ.items() if not re.match("FOWLPLAY_.*MQTT", name)}
    environment |= {CORES_VARIABLE: str(bout.cores)} | ONE_THREAD
    environment |= {"FOWLPLAY_DATA": str(home / "data")} if home else {}
    # Files, as a pipe cannot be polled on Windows, and stays open while any grandchild lives.
    job, reports = scratch / "job", scratch / f"reports-{earlier.restarts}"
    job.write_bytes(pickle.dumps((bout, earlier)))
    reports.touch()
    # With -P, a team's own client.py in the current folder does not hide our package.
    command = [sys.executable, "-Pum", "lab.compare.bout_process", *map(str, (job, reports, os.getpid()))]
    with (
        reports.open("rb") as lines,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=environment,
            cwd=home and home / "agent",
            start_new_session=True,
        ) as process,
    ):
        tree = {psutil.Process(process.pid)}
        try:
            return _follow(bout, earlier, process, _reports_in(lines), tree, on_progress)
        finally:
            kill_tree(process.pid, tree)


def _follow(
    bout: Bout,
    played: BoutResult,
    process: subprocess.Popen[bytes],
    reports: Iterator[Report | None],
    tree: set[psutil.Process],
    on_progress: Callable[[float], None],
) -> BoutResult:
    patience = math.inf if bout.entrant.command else bout.patience  # the process itself watches a rival
    heard_at, allowed = time.monotonic(), _STARTING + patience
    while time.monotonic() < heard_at + allowed:
        tree |= descendants(process.pid)  # once its parent has died, Windows cannot tell whose child it was
        has_ended = process.poll() is not None
        if report := next(reports):
            if report.refusal:
                raise InputError(report.refusal)
            played, heard_at, allowed = report.played, time.monotonic(), patience
            if report.is_final:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_LEAVING)
                return played
        if has_ended:
            trouble = f"crashed after {played.game_seconds:.0f} s, with exit status {process.returncode}"
            break
        on_progress(played.game_seconds)
        time.sleep(_POLL)
    else:
        trouble = f"hung after {played.game_seconds:.0f} s"
    return played.later(time.monotonic() - heard_at).model_copy(update={"trouble": trouble})


def _reports_in(file: BinaryIO) -> Iterator[Report | None]:
    """Each time, the latest that has been written since."""
    unfinished = b""
    while True:
        *lines, unfinished = (unfinished + file.read()).split(b"\n")
        yield Report.model_validate_json(lines[-1]) if lines else None


def descendants(pid: int) -> set[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        return set(psutil.Process(pid).children(recursive=True))
    return set()


def kill_tree(leader: int, known: Iterable[psutil.Process] = ()) -> None:
    """Kills those known, the leader's descendants and, where there is such a thing, its process group."""
    for process in descendants(leader).union(known):
        with contextlib.suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(leader, signal.SIGKILL)

"""Plays on a cluster's worker, which is sent the agent's files."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from unittest import mock

from lab.cluster import check_wanted
from lab.compare.bouts import Bout, BoutResult, Entrant, learnt_files
from lab.compare.restarts import play_bout
from lab.sources import ROOT
from world.files import DATA_VARIABLE, files_in, replace_file

_LEARNT = (".npz", ".json", ".sqlite", ".sqlite-wal")
_MOST_LOG_BYTES = 2**23


def files_to_send(entrant: Entrant) -> tuple[Entrant, dict[str, bytes]]:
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


@contextlib.contextmanager
def _unpacked(files: Mapping[str, bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve()
        (home / "agent").mkdir()
        for name, content in files.items():
            replace_file(home / name, content)
        yield home


@contextlib.contextmanager
def living_among(files: Mapping[str, bytes] | None) -> Iterator[None]:
    """Gives this very process the agent's folder and data folder for a while, if any were sent."""
    if files is None:
        yield
        return
    with (
        _unpacked(files) as home,
        contextlib.chdir(home / "agent"),
        mock.patch.dict(os.environ, {DATA_VARIABLE: str(home / "data")}),
        mock.patch.object(sys, "path", list(sys.path)),
    ):
        known = set(sys.modules)
        try:
            yield
        finally:  # a worker outlives the command, and the next one may send other code under these names
            new = {name: vars(sys.modules[name]) for name in sys.modules.keys() - known if sys.modules[name]}
            places = {name: f"{it.get('__file__')} {it.get('__path__')}" for name, it in new.items()}
            for name in (name for name, place in places.items() if home.name in place):
                del sys.modules[name]


def play_on_worker(job: tuple[Bout, Entrant, dict[str, bytes]]) -> tuple[BoutResult, bytes]:
    """With the end of its log."""
    bout, entrant, files = job
    with _unpacked(files) as home:
        log = home / "log"
        played = play_bout(
            replace(bout, entrant=entrant), log, lambda _: check_wanted(), None if entrant.command else home
        )
        with log.open("rb") as file:
            file.seek(max(0, log.stat().st_size - _MOST_LOG_BYTES))
            return played.model_copy(update={"entrant": bout.entrant.name}), file.read()

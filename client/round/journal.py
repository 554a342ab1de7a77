"""Keeps a round on disk while it is played, so that the same command can resume it after a crash."""

import contextlib
import hashlib
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from client import events
from client.agent import Attempt
from client.round.journal_schema import AttemptFile, RoundFile
from protocol.messages import RoundInfo
from world.errors import InputError
from world.files import files_in, replace_file

_UNFINISHED = "unfinished"
_ROUND = "round.json"
_CLEARED = "cleared.json"
_KEPT_SECONDS = 6 * 3600


@dataclass(frozen=True, slots=True)
class SavedRound:
    match: RoundInfo
    start: float
    scores: tuple[int, ...]
    attempts: tuple[tuple[int, Attempt], ...]

    @property
    def seconds_played(self) -> float:
        return max(0, time.time() - self.start)


class Journal:
    """A listener. Each attempt is a file of its own, so that two runs cannot spoil each other's."""

    def __init__(self, data_folder: Path, host: str, port: int, team: int) -> None:
        key = hashlib.sha256(f"{host} {port} {team}".encode(errors="replace")).hexdigest()[:12]
        self._folder = data_folder / _UNFINISHED / key
        for folder in data_folder.glob(f"{_UNFINISHED}/*"):
            with contextlib.suppress(OSError):
                if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(folder)
        self.memory = self._recall()
        """Of the last round with this server and team, unless that was finished or is long past."""
        self._match = self.memory.match if self.memory else None

    def _recall(self) -> SavedRound | None:
        if not (self._folder / _ROUND).exists():
            return None
        saved = _read_round(self._folder / _ROUND)
        paths = [path for path in files_in(self._folder, ".json") if path.name != _ROUND]
        attempts = tuple(it for it in map(_read_attempt, paths) if 1 <= it[0] <= len(saved.scores))
        return SavedRound(RoundInfo(*saved.match), saved.start, saved.scores, attempts)

    def __call__(self, seconds: float, event: events.Event) -> None:
        match event:
            case events.Connected(match) if match != self._match:
                self._match = match
                shutil.rmtree(self._folder, ignore_errors=True)
            case events.Started(scores) | events.Loaded(_, scores) if self._match:
                self._write(_ROUND, RoundFile(match=self._match, start=time.time() - seconds, scores=scores))
            case events.Cleared(level, attempt):
                self._write(_CLEARED, _attempt_file(level, attempt))
            case events.Ended(level, attempt):
                self._write(f"{time.time_ns()}.json", _attempt_file(level, attempt))
                (self._folder / _CLEARED).unlink(missing_ok=True)
            case events.Finished(time_is_up=True):
                shutil.rmtree(self._folder, ignore_errors=True)

    def _write(self, name: str, stored: RoundFile | AttemptFile) -> None:
        replace_file(self._folder / name, stored.model_dump_json().encode())


def _attempt_file(level: int, attempt: Attempt) -> AttemptFile:
    return AttemptFile.model_validate({"level": level, "attempt": attempt})


def check_journals(data_folder: Path) -> None:
    """Raises InputError for a file that `play` could not resume from."""
    for path in data_folder.glob(f"{_UNFINISHED}/*/*.json"):
        _read_round(path) if path.name == _ROUND else _read_attempt(path)


def _read_round(path: Path) -> RoundFile:
    with _naming(path):
        return RoundFile.model_validate_json(path.read_bytes())


def _read_attempt(path: Path) -> tuple[int, Attempt]:
    with _naming(path):
        return AttemptFile.model_validate_json(path.read_bytes()).restored()


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{path}: this unfinished round is damaged, or needs a newer fowlplay") from error

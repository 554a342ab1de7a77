"""Keeps a round on disk while it is played, so that the same command can resume it after a crash."""

import contextlib
import hashlib
import re
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from client import events
from client.agent import Attempt
from client.round.journal_schema import AttemptFile, RoundFile
from learner.store.trouble import BackgroundWriter, set_aside
from protocol.messages import RoundInfo
from world.errors import InputError
from world.files import read_limited, replace_file

_UNFINISHED = "unfinished"
_ROUND = "round.json"
_CLEARED = "cleared.json"
_OUR_FOLDER = re.compile(r"[0-9a-f]{12}")
_OUR_FILE = re.compile(r"(round|cleared|\d{19})\.json(\.\d+\.part)?")
_KEPT_SECONDS = 6 * 3600
_LONGEST_ATTEMPT = 120
_MOST_MEGABYTES = 20

_WRITER = BackgroundWriter("the round's journal")


@dataclass(frozen=True, slots=True)
class SavedRound:
    match: RoundInfo | None
    """None if only the attempts could be read. The start is then a guess, and there are no scores."""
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
        self.troubles: list[str] = []
        """A line for each file that could not be read."""
        _WRITER.wait()
        is_recent = False
        for folder in _journals_in(data_folder):
            with contextlib.suppress(OSError):
                if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                    _remove(folder)
                elif folder == self._folder:
                    is_recent = True
        self.memory = self._recall() if is_recent else None
        """Of the last round with this server and team, unless that was finished or is long past."""
        self._match = self.memory.match if self.memory else None

    def close(self) -> None:
        _WRITER.wait()

    def _recall(self) -> SavedRound | None:
        head, attempts, earliest = None, [], time.time()
        for path in _files_of(self._folder):
            try:
                stored, earliest = _read(path), min(earliest, path.stat().st_mtime)
            except InputError as error:
                self.troubles.append(f"{error}; {set_aside(path)}")
            except OSError as error:
                self.troubles.append(f"{error}; playing without it")
            else:
                if isinstance(stored, RoundFile):
                    head = stored
                else:
                    attempts.append(stored)
        if head:
            return SavedRound(RoundInfo(*head.match), head.start, head.scores, tuple(attempts))
        return SavedRound(None, earliest - _LONGEST_ATTEMPT, (), tuple(attempts)) if attempts else None

    def __call__(self, seconds: float, event: events.Event) -> None:
        match event:
            case events.Connected(match) if match != self._match:
                if self._match:
                    _WRITER.submit(partial(_remove, self._folder))
                self._match = match
            case events.Started(scores) | events.Loaded(_, scores) if self._match:
                self._write(_ROUND, RoundFile(match=self._match, start=time.time() - seconds, scores=scores))
            case events.Cleared(level, attempt):
                self._write(_CLEARED, _attempt_file(level, attempt))
            case events.Ended(level, attempt):
                name = f"{time.time_ns():019}.json"
                self._write(name, _attempt_file(level, attempt), in_place_of=_CLEARED)
            case events.Finished(time_is_up=True):
                _WRITER.submit(partial(_remove, self._folder))

    def _write(self, name: str, stored: RoundFile | AttemptFile, in_place_of: str | None = None) -> None:
        def write() -> None:
            replace_file(self._folder / name, stored.model_dump_json().encode())
            if in_place_of:
                (self._folder / in_place_of).unlink(missing_ok=True)

        _WRITER.submit(write)


def _attempt_file(level: int, attempt: Attempt) -> AttemptFile:
    return AttemptFile.model_validate({"level": level, "attempt": attempt})


def check_journals(data_folder: Path) -> None:
    """Raises InputError for a file that `play` could not resume from."""
    for folder in _journals_in(data_folder):
        for path in _files_of(folder):
            _read(path)


def _journals_in(data_folder: Path) -> list[Path]:
    return _named(data_folder / _UNFINISHED, _OUR_FOLDER)


def _files_of(folder: Path) -> list[Path]:
    """The attempts come in the order of play."""
    return [path for path in _named(folder, _OUR_FILE) if path.suffix == ".json"]


def _named(folder: Path, pattern: re.Pattern[str]) -> list[Path]:
    with contextlib.suppress(OSError):
        return sorted(it for it in folder.iterdir() if pattern.fullmatch(it.name) and not it.is_symlink())
    return []


def _remove(folder: Path) -> None:
    """Only what is a journal's by both name and content. Anything else may be the user's own."""
    for path in _named(folder, _OUR_FILE):
        with contextlib.suppress(InputError, OSError):
            if path.suffix == ".json":
                _read(path)
            path.unlink()
            with contextlib.suppress(OSError):
                folder.rmdir()  # works once the last file has gone


def _read(path: Path) -> RoundFile | tuple[int, Attempt]:
    content = read_limited(path, _MOST_MEGABYTES, "a file of an unfinished round")
    try:
        if path.name == _ROUND:
            return RoundFile.model_validate_json(content)
        return AttemptFile.model_validate_json(content).restored()
    except ValueError as error:
        raise InputError(f"{path}: this unfinished round is damaged, or needs a newer fowlplay") from error

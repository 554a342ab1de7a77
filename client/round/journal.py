"""Keeps a round on disk while it is played, so that the same command can resume it after a crash."""

import contextlib
import hashlib
import shutil
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self, TypeVar

import pydantic

from client import events
from client.agent import Attempt, Decision
from protocol.messages import RoundInfo
from world.errors import InputError
from world.files import files_in, replace_file

_UNFINISHED = "unfinished"
_HEAD = "round.json"
_CLEARED = "cleared.json"
_KEPT_SECONDS = 6 * 3600


class _Head(pydantic.BaseModel):
    version: Literal[1] = 1
    match: RoundInfo
    start: float
    """By the calendar's clock, which alone outlives a power cut."""
    scores: tuple[int, ...]

    @pydantic.model_validator(mode="after")
    def _has_a_score_for_each_level(self) -> Self:
        if len(self.scores) != self.match.levels:
            raise ValueError("the scores do not fit the match")
        return self


class _Entry(pydantic.BaseModel):
    version: Literal[1] = 1
    level: int
    attempt: Attempt


_Stored = TypeVar("_Stored", _Head, _Entry)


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
        if not (self._folder / _HEAD).exists():
            return None
        head = _read(_Head, self._folder / _HEAD)
        entries = [_read(_Entry, path) for path in files_in(self._folder, ".json") if path.name != _HEAD]
        attempts = tuple((it.level, it.attempt) for it in entries if 1 <= it.level <= head.match.levels)
        return SavedRound(head.match, head.start, head.scores, attempts)

    def __call__(self, seconds: float, event: events.Event) -> None:
        match event:
            case events.Connected(match) if match != self._match:
                self._match = match
                shutil.rmtree(self._folder, ignore_errors=True)
            case events.Started(scores) | events.Loaded(_, scores) if self._match:
                self._write(_HEAD, _Head(match=self._match, start=time.time() - seconds, scores=scores))
            case events.Cleared(level, attempt):
                self._write(_CLEARED, _entry(level, attempt))
            case events.Ended(level, attempt):
                self._write(f"{time.time_ns()}.json", _entry(level, attempt))
                (self._folder / _CLEARED).unlink(missing_ok=True)
            case events.Finished(time_is_up=True):
                shutil.rmtree(self._folder, ignore_errors=True)

    def _write(self, name: str, stored: pydantic.BaseModel) -> None:
        replace_file(self._folder / name, stored.model_dump_json().encode())


def _entry(level: int, attempt: Attempt) -> _Entry:
    shots = tuple(replace(outcome, decision=Decision(outcome.shot)) for outcome in attempt.shots)
    return _Entry(level=level, attempt=replace(attempt, shots=shots))


def check_journals(data_folder: Path) -> None:
    """Raises InputError for a file that `play` could not resume from."""
    for path in data_folder.glob(f"{_UNFINISHED}/*/*.json"):
        _read(_Head, path) if path.name == _HEAD else _read(_Entry, path)


def _read(model: type[_Stored], path: Path) -> _Stored:
    try:
        return model.model_validate_json(path.read_bytes())
    except pydantic.ValidationError as error:
        raise InputError(f"{path}: this unfinished round is damaged, or needs a newer fowlplay") from error

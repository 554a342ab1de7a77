"""Shots that were really played, from a CSV table or a recording."""

import csv
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import pydantic

from client.events import recorder, transcript
from planner.ber.targets import Features
from planner.ber.tree import Kind
from protocol.messages import Drag
from world.errors import InputError
from world.files import files_in

_Whole = Annotated[int, pydantic.Field(ge=-(2**31), lt=2**31)]
_Points = Annotated[int, pydantic.Field(ge=0, lt=2**31)]
_Model = TypeVar("_Model", bound=pydantic.BaseModel)


@dataclass(frozen=True, slots=True)
class RecordedShot:
    picture: Path
    """The screen before the shot, or the file of the level that the shot opens."""
    drag: Drag
    points: int | None = None
    id: str = ""
    aimed_at: tuple[Kind, Features] | None = None
    """Where a recording says so."""
    after: Path | None = None


class _Row(pydantic.BaseModel):
    before: str
    x: _Whole
    y: _Whole
    dx: _Whole
    dy: _Whole
    tap_ms: Annotated[int, pydantic.Field(ge=0, le=60_000)]
    points: _Points | None = None
    after: str | None = None

    def shot(self, folder: Path, shot_id: str) -> RecordedShot:
        drag = Drag(self.x, self.y, self.dx, self.dy, self.tap_ms)
        before, after = (folder / name.replace("\\", "/") for name in (self.before, self.after or ""))
        return RecordedShot(before, drag, self.points, shot_id, after=after if self.after else None)


class _FirstLine(pydantic.BaseModel):
    event: Literal["recording"]
    version: int


class _Option(pydantic.BaseModel, allow_inf_nan=False):
    kind: Kind | None = None
    features: Features | None = None
    chosen: bool


class _Considered(pydantic.BaseModel):
    options: list[_Option]


class _Scored(pydantic.BaseModel):
    id: str
    points: _Points | None


def read_shots(path: Path) -> list[RecordedShot]:
    """From a CSV table, a recording or a folder of recordings."""
    if path.is_dir():
        return [shot for file in recordings_in(path) for shot in read_shots(file)]
    if path.suffix.lower() == recorder.SUFFIX:
        return _recording(path)
    try:
        return list(_table(path, _text(path).splitlines()))
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV table ({error})") from error


def recordings_in(folder: Path) -> list[Path]:
    if recordings := files_in(folder, recorder.SUFFIX):
        return recordings
    raise InputError(f"{folder}: no recording ({recorder.SUFFIX}) in this folder")


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as that") from error


def _table(path: Path, lines: list[str]) -> Iterator[RecordedShot]:
    lines = [line for line in lines if line.strip(" ,;\t")]
    delimiter = max(",;\t", key="".join(lines[:1]).count)
    header, *rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True)) or [[]]
    names = [name.strip().lower() for name in header]
    for name, field in _Row.model_fields.items():
        if names.count(name) > 1 or (field.is_required() and name not in names):
            raise InputError(f"{path}: the first line must name the column {name!r}, once")
    repeats: Counter[str] = Counter()
    for number, row in enumerate(rows, 1):
        cells = {name: cell.strip() for name, cell in zip(names, row, strict=False) if cell.strip()}
        if len(row) > len(names):
            raise InputError(f"{path}: row {number} has more cells than the first line has names")
        checked = _checked(_Row, cells, f"{path}: row {number}")
        facts = checked.model_dump_json(exclude={"after"})
        repeats[facts] += 1  # the same shot played twice is two shots
        yield checked.shot(path.parent, hashlib.sha256(f"{facts}{repeats[facts]}".encode()).hexdigest()[:16])


def _recording(path: Path) -> list[RecordedShot]:
    shots: list[RecordedShot] = []
    picture, aimed_at = "", None
    for where, event in read_events(path):
        match event:
            case {"event": "saw", "picture": str(name)}:
                picture = name
            case {"event": "considered"}:
                options = _checked(_Considered, event, where).options
                targets = ((it.kind, it.features) for it in options if it.chosen and it.kind and it.features)
                aimed_at = next(targets, None)
            case {"event": "shot"}:
                shot = _checked(_Row, event | {"before": picture}, where).shot(path.parent, "")
                shots.append(replace(shot, aimed_at=aimed_at))
            case {"event": "scored"} if shots:
                scored = _checked(_Scored, event, where)
                shots[-1] = replace(
                    shots[-1], id=scored.id, points=scored.points, after=path.parent / picture
                )
    return shots


def read_events(path: Path) -> Iterator[tuple[str, Any]]:
    """Each event of a recording, after its place in the file."""
    lines = [(number, line) for number, line in enumerate(_text(path).split("\n"), 1) if line.strip()]
    _check_first_line(path, lines[0][1] if lines else "")
    for number, line in lines[1:]:
        try:
            event = json.loads(line)
        except (ValueError, RecursionError) as error:
            if number == lines[-1][0]:
                return  # the round was cut off in the middle of a line
            raise InputError(f"{path}: line {number} is not JSON") from error
        yield f"{path}: line {number}", event


def _check_first_line(path: Path, line: str) -> None:
    try:
        version = _FirstLine.model_validate_json(line).version
    except pydantic.ValidationError as error:
        raise InputError(f"{path}: not a fowlplay recording") from error
    if version > transcript.VERSION:
        raise InputError(f"{path}: this recording needs a newer fowlplay")


def _checked(model: type[_Model], cells: dict[str, Any], where: str) -> _Model:
    try:
        return model.model_validate(cells)
    except pydantic.ValidationError as error:
        name, message = error.errors()[0]["loc"][0], error.errors()[0]["msg"]
        raise InputError(f"{where}: {name} is {cells.get(str(name), '')!r}: {message}") from error

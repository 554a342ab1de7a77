"""Shots that were really played, from a CSV table or a recording."""

import csv
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pydantic

from client import recording
from protocol.messages import Drag
from world.errors import InputError
from world.files import files_in

_Whole = Annotated[int, pydantic.Field(ge=-(2**31), lt=2**31)]


@dataclass(frozen=True, slots=True)
class RecordedShot:
    picture: Path
    """The screen before the shot."""
    drag: Drag
    points: int | None = None
    id: str = ""


class _Row(pydantic.BaseModel):
    before: str
    x: _Whole
    y: _Whole
    dx: _Whole
    dy: _Whole
    tap_ms: Annotated[int, pydantic.Field(ge=0, le=60_000)]
    points: Annotated[_Whole, pydantic.Field(ge=0)] | None = None

    def shot(self, folder: Path, shot_id: str) -> RecordedShot:
        drag = Drag(self.x, self.y, self.dx, self.dy, self.tap_ms)
        return RecordedShot(folder / self.before.replace("\\", "/"), drag, self.points, shot_id)


def read_shots(path: Path) -> list[RecordedShot]:
    """From a CSV table, a recording or a folder of recordings."""
    if path.is_dir():
        recordings = files_in(path, recording.SUFFIX)
        if not recordings:
            raise InputError(f"{path}: no recording ({recording.SUFFIX}) in this folder")
        return [shot for file in recordings for shot in read_shots(file)]
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        return list((_recording if path.suffix.lower() == recording.SUFFIX else _table)(path, lines))
    except UnicodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as that") from error
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV table ({error})") from error


def _table(path: Path, lines: list[str]) -> Iterator[RecordedShot]:
    lines = [line for line in lines if line.strip(" ,;\t")]
    delimiter = max(",;\t", key="".join(lines[:1]).count)
    header, *rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True)) or [[]]
    names = [name.strip().lower() for name in header]
    for name, field in _Row.model_fields.items():
        if names.count(name) > 1 or (field.is_required() and name not in names):
            raise InputError(f"{path}: the first line must name the column {name!r}, once")
    for number, row in enumerate(rows, 1):
        cells = {name: cell.strip() for name, cell in zip(names, row, strict=False) if cell.strip()}
        if len(row) > len(names):
            raise InputError(f"{path}: row {number} has more cells than the first line has names")
        shot_id = hashlib.sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()[:16]
        yield _row(cells, f"{path}: row {number}").shot(path.parent, shot_id)


def _recording(path: Path, lines: list[str]) -> Iterator[RecordedShot]:
    picture, fired = None, None
    for number, event in enumerate(_events(path, lines), 1):
        match event:
            case {"event": "saw", "picture": name}:
                picture = name
            case {"event": "shot"}:
                fired = event | {"before": picture}
            case {"event": "scored", "id": str(shot_id)} if fired:
                yield _row(fired | event, f"{path}: line {number}").shot(path.parent, shot_id)


def _events(path: Path, lines: list[str]) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        try:
            event = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError) as error:
            if 1 < number == len(lines):
                return  # the round was cut off in the middle of a line
            raise InputError(f"{path}: line {number} is not JSON") from error
        if number == 1:
            match event:
                case {"event": "recording", "version": int(version)} if version > recording.VERSION:
                    raise InputError(f"{path}: this recording needs a newer fowlplay")
                case {"event": "recording"}:
                    pass
                case _:
                    raise InputError(f"{path}: not a fowlplay recording")
        yield event


def _row(cells: dict[str, Any], where: str) -> _Row:
    try:
        return _Row.model_validate(cells)
    except pydantic.ValidationError as error:
        name, message = error.errors()[0]["loc"][0], error.errors()[0]["msg"]
        raise InputError(f"{where}: {name} is {cells.get(str(name), '')!r}: {message}") from error

"""Shots that were really played, from a CSV table or a recording."""

import contextlib
import csv
import functools
import json
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pydantic

from client.events import recorder, schema
from lab.shots.ids import content_id, id_of, spellings
from planner.ber.targets import Features
from planner.ber.tree import Kind
from protocol.messages import Drag
from world.errors import InputError
from world.files import files_in, read_limited

TABLE_MEGABYTES, RECORDING_MEGABYTES, LINE_MEGABYTES = 20, 500, 20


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
    former_ids: tuple[str, ...] = ()
    """By which weights from before 0.2 may know it. Those ids went by the picture's name."""


class _Row(schema.DragRecord):
    before: str
    points: schema.Points | None = None
    after: str | None = None


def read_shots(path: Path) -> list[RecordedShot]:
    """From a CSV table, a recording or a folder of recordings."""
    if path.is_dir():
        return [shot for file in recordings_in(path) for shot in read_shots(file)]
    if path.suffix.lower() == recorder.SUFFIX:
        return _recording(path)
    with _as_utf8(path):
        text = read_limited(path, TABLE_MEGABYTES, "a table").decode("utf-8-sig")
    try:
        return list(_table(path, text.splitlines()))
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV table ({error})") from error


def recordings_in(folder: Path) -> list[Path]:
    if recordings := files_in(folder, recorder.SUFFIX):
        return recordings
    raise InputError(f"{folder}: no recording ({recorder.SUFFIX}) in this folder")


@contextlib.contextmanager
def _as_utf8(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as that") from error


def _table(path: Path, lines: list[str]) -> Iterator[RecordedShot]:
    lines = [line for line in lines if line.strip(" ,;\t")]
    delimiter = max(",;\t", key="".join(lines[:1]).count)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    names = [name.strip().lower() for name in next(rows, ())]
    for name, field in sorted(_Row.model_fields.items()):
        if names.count(name) > 1 or (field.is_required() and name not in names):
            raise InputError(f"{path}: the first line must name the column {name!r}, once")
    repeats: Counter[str] = Counter()

    def next_id(fields: dict[str, object]) -> str:
        # Stored weights know their shots by the hash of this very text.
        key = json.dumps(fields, separators=(",", ":"), ensure_ascii=False)
        repeats[key] += 1  # the same shot played twice is two shots
        return id_of(f"{key}{repeats[key]}")

    @functools.cache
    def names_of(cell: str) -> tuple[str, list[str]]:
        return content_id(beside(path, cell)), spellings(cell, beside(path, cell))

    for number, row in enumerate(rows, 1):
        cells = {name: cell.strip() for name, cell in zip(names, row, strict=False) if cell.strip()}
        if len(row) > len(names):
            raise InputError(f"{path}: row {number} has more cells than the first line has names")
        shot = schema.checked(_Row, cells, f"{path}: row {number}")
        picture, after = beside(path, shot.before), beside(path, shot.after) if shot.after else None
        content, former_names = names_of(shot.before)
        numbers = shot.model_dump(exclude={"before", "after"})
        shot_id, *former_ids = (next_id({"before": it} | numbers) for it in (content, *former_names))
        yield RecordedShot(picture, shot.drag(), shot.points, shot_id, after=after, former_ids=(*former_ids,))


def beside(path: Path, name: str) -> Path:
    return path.parent / name.replace("\\", "/")


def _recording(path: Path) -> list[RecordedShot]:
    shots: list[RecordedShot] = []
    picture, aimed_at = path.parent, None
    # The pictures are read again, so a scene that is too large to draw is no obstacle.
    for record in read_records(path, without=("scene", "tree", "trail")):
        match record:
            case schema.SawRecord(picture=str(name)):
                picture = beside(path, name)
            case schema.ConsideredRecord():
                aimed_at = _target(record)
            case schema.ShotRecord():
                shots.append(RecordedShot(picture, record.drag(), aimed_at=aimed_at))
            case schema.ScoredRecord() if shots:
                shots[-1] = replace(shots[-1], id=record.id, points=record.points, after=picture)
    return shots


def _target(considered: schema.ConsideredRecord) -> tuple[Kind, Features] | None:
    for option in considered.options:
        if option.chosen and option.features and option.kind and option.kind in list(Kind):
            return Kind(option.kind), Features(*option.features)
    return None


def read_records(path: Path, without: Container[str] = ()) -> Iterator[schema.EventRecord]:
    """Each event of a recording, `without` the fields of those names."""
    lines = _lines(path)
    _check_first_line(path, next(lines, (1, ""))[1])
    for number, line in lines:
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            if next(lines, None) is None:
                return  # the round was cut off in the middle of a line
            raise InputError(f"{path}: line {number} is not JSON") from error
        if record := schema.event_record(fields, f"{path}: line {number}", without):
            yield record


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    if path.stat().st_size > RECORDING_MEGABYTES * 10**6:
        raise InputError(f"{path}: over {RECORDING_MEGABYTES} MB, which is too large for a recording")
    longest = LINE_MEGABYTES * 10**6
    with path.open(encoding="utf-8-sig") as file, _as_utf8(path):
        for number, line in enumerate(iter(lambda: file.readline(longest + 1), ""), 1):
            if len(line) > longest:
                raise InputError(f"{path}: line {number} is over {LINE_MEGABYTES} MB, which no event is")
            if line.strip():
                yield number, line


def _check_first_line(path: Path, line: str) -> None:
    try:
        version = schema.HeaderRecord.model_validate_json(line).version
    except pydantic.ValidationError as error:
        raise InputError(f"{path}: not a fowlplay recording") from error
    if version > schema.VERSION:
        raise InputError(f"{path}: this recording needs a newer fowlplay")

"""Levels as JSON files."""

import contextlib
import json
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, Self

import pydantic

from arena.chrome.reading import read_scene
from arena.chrome.schema import LevelFile, is_level_file
from arena.crowding import MAX_PAIRS, is_crowded
from world.camera import MAX_SCALE, MIN_SCALE, SCREEN_HEIGHT, SCREEN_WIDTH
from world.catalogue import FORMS
from world.errors import InputError
from world.files import files_in, replace_file
from world.flight import Shot, within_a_turn
from world.geometry import is_heaped
from world.plain import printable
from world.scene import SLING_SIZE, Scene, Shape
from world.settling import settled

DEFAULT_SET = "starter"
MAX_FILE_BYTES = 2_000_000
MAX_BODIES = 2000
MAX_BIRDS = 50
MAX_WELDS = 1000
MAX_SETTLING_SECONDS = 3
"""Of CPU time: some thirty times what the largest of the organisers' levels takes."""
MAX_CORNERS = 200
MAX_TOTAL_CORNERS = 10_000
MIN_METRES, MAX_METRES = 0.01, 1000
MIN_PIG_METRES = 0.2

_BUNDLED = Path(__file__).with_name("levels")


class Difficulty(StrEnum):
    EASY = "easy"
    COMPETITION = "competition"
    FINALS = "finals"


class Deception(StrEnum):
    GREEDY = "greedy"
    """The shot that earns most at once loses the level."""
    CLEARING = "clearing"
    """A bird must open the way for the next."""
    BOUNCE = "bounce"
    """A pig is reached only off a wall."""
    CHAIN = "chain"
    """A pig is reached only by what a bird sets moving."""


class Level(pydantic.BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    version: Literal[1]
    name: str
    scene: Scene
    difficulty: Difficulty | None = None
    deception: Deception | None = None
    solution: tuple[Shot, ...] = ()
    """Shots that win under the shipped physics, one for each bird in turn."""
    left_out: tuple[str, ...] = ()
    """How the level differs from the file that it was made from."""

    @pydantic.field_validator("scene")
    @classmethod
    def _is_playable(cls, scene: Scene) -> Scene:
        if fault := next(_faults(scene), None):
            raise ValueError(fault)
        return scene

    @pydantic.field_validator("solution", mode="before")
    @classmethod
    def _within_a_turn(cls, shots: Any) -> Any:
        """Release 0.1 stored any angle."""
        for shot in shots if isinstance(shots, list) else ():
            if isinstance(shot, dict) and isinstance(shot.get("angle"), int | float):
                with contextlib.suppress(OverflowError, ValueError):
                    shot["angle"] = within_a_turn(shot["angle"])
        return shots

    @pydantic.model_validator(mode="after")
    def _has_birds_for_solution(self) -> Self:
        if len(self.solution) > len(self.scene.birds):
            raise ValueError("the solution has more shots than the level has birds")
        return self


def _faults(scene: Scene) -> Iterator[str]:
    if not scene.birds or not scene.pigs:
        yield "a level needs a bird and a pig"
    if any(min(pig.width, pig.height) < MIN_PIG_METRES for pig in scene.pigs):
        yield f"a pig needs a size of at least {MIN_PIG_METRES} m"
    if len(scene.bodies) > MAX_BODIES or len(scene.birds) > MAX_BIRDS:
        yield f"a level has at most {MAX_BODIES} bodies and {MAX_BIRDS} birds"
    outlines = [*scene.hills, *(body.corners for body in scene.bodies if body.corners)]
    if not all(3 <= len(outline) <= MAX_CORNERS for outline in outlines):
        yield f"an outline needs at least 3 corners, and at most {MAX_CORNERS}"
    if sum(map(len, outlines)) > MAX_TOTAL_CORNERS:
        yield f"a level's outlines have at most {MAX_TOTAL_CORNERS:,} corners in all"
    numbers = [*scene.sling, *(number for outline in outlines for corner in outline for number in corner)]
    for body in scene.bodies:
        numbers += (body.x, body.y, body.width, body.height, body.angle)
    if max(map(abs, numbers)) > MAX_METRES:
        yield f"positions, sizes and angles must be within {MAX_METRES} of 0"
    camera = scene.camera
    if not (MIN_SCALE <= camera.pixels_per_metre <= MAX_SCALE and 0 < camera.ground_y <= MAX_METRES):
        yield f"the camera needs {MIN_SCALE} to {MAX_SCALE} pixels a metre, and the ground below the top row"
    sling = scene.sling
    column, row = camera.to_pixels(scene.pivot).tolist()
    if not (0 <= column < SCREEN_WIDTH and 0 <= row < SCREEN_HEIGHT):
        yield f"the sling must be on the screen, not at ({column:.0f}, {row:.0f})"
    if not (0.09 < sling.width / SLING_SIZE < 0.45 and 0.35 < sling.height / SLING_SIZE < 1.5):
        yield f"the sling must be about 1.4 x 5.3 m, not {sling.width:.1f} x {sling.height:.1f}"
    for pig in scene.pigs:
        column, row = camera.to_pixels((pig.x, pig.y)).tolist()
        if not (0 <= column < SCREEN_WIDTH and 0 <= row <= min(camera.ground_y, SCREEN_HEIGHT)):
            yield f"the pig at ({pig.x:.1f}, {pig.y:.1f}) m is off the screen or under the ground"
    if sum(len(body.welds) for body in scene.bodies) > 2 * MAX_WELDS:
        yield f"a level has at most {MAX_WELDS:,} welds"
    for number, body in enumerate(scene.bodies, 1):
        if min(body.width, body.height) < MIN_METRES or not 0 < body.health <= 1:
            yield f"body {number} needs a size of at least {MIN_METRES} m, and a health above 0 and up to 1"
        if body.form and not (body.form in FORMS and body.material in FORMS[body.form].strength):
            yield f"body {number}: the catalogue has no {body.material} of the form {body.form!r}"
        if body.shape in (Shape.TRIANGLE, Shape.HOLLOW_TRIANGLE, Shape.POLYGON) and not body.corners:
            yield f"body {number}: a {body.shape} needs its corners"
    if is_crowded(scene):  # last, as it relies on the limits above
        yield f"its objects lie inside one another, or too close: over {MAX_PAIRS:,} pairs may collide"


def level_of(name: str, scene: Scene) -> Level:
    """Raises InputError if the scene cannot be played."""
    if fault := next(_faults(scene), None):
        raise InputError(fault)
    return Level(version=1, name=name, scene=scene)


LevelSources = Level | str | Path | Sequence[Level | str | Path]


def load_levels(source: LevelSources = DEFAULT_SET) -> list[Level]:
    """From a level file, a folder of them (in the order of their names), a bundled set's name or a list."""
    found = list(_levels_and_files(source))
    levels = [it if isinstance(it, Level) else load_level(it) for it in found]
    read = (level for level, it in zip(levels, found, strict=True) if level is not it)
    if changed := sum(bool(level.left_out) for level in read):
        logging.getLogger(__name__).warning(
            "%d of %d levels differ from their files; `fowlplay levels show` says how", changed, len(levels)
        )
    return levels


def _levels_and_files(source: LevelSources) -> Iterator[Level | Path]:
    if isinstance(source, Level):
        yield source
    elif isinstance(source, str | os.PathLike):
        yield from find_levels(source)
    elif isinstance(source, Iterable):
        for it in source:
            yield from _levels_and_files(it)
    else:
        raise InputError(f"give a Level, a path or a set's name, not a {type(source).__name__}")


def find_levels(source: str | Path) -> list[Path]:
    sets = {folder.name: folder for folder in _BUNDLED.iterdir()}
    path = Path(source) if Path(source).exists() else sets.get(str(source))
    if path is None:
        raise InputError(f"{source}: no such file, folder or bundled set ({', '.join(sorted(sets))})")
    files = files_in(path, ".json") if path.is_dir() else [path]
    if not files:
        raise InputError(f"{source}: no .json level in this folder")
    return files


def load_level(path: Path) -> Level:
    """From a file in our format or the game's."""
    text = read_level_text(path)
    try:
        if is_level_file(text):
            return _from_game(name_of(path), LevelFile.model_validate_json(text))
        return Level.model_validate_json(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except pydantic.ValidationError as error:
        faults = error.errors(include_url=False)
        if any(it["loc"] == ("version",) and type(it["input"]) is int and it["input"] > 1 for it in faults):
            raise InputError(f"{path}: this level needs a newer fowlplay") from error
        place = printable(".".join(map(str, faults[0]["loc"]))[:80]) or "level"
        raise InputError(f"{path}: {place}: {faults[0]['msg']}") from error


def _from_game(name: str, file: LevelFile) -> Level:
    scene, left_out = read_scene(file)
    if is_heaped(level_of(name, scene).scene):
        raise InputError("its objects lie inside one another")
    # The game lets everything drop into place before the first shot.
    at_rest = settled(scene, MAX_SETTLING_SECONDS)
    if lost := len(scene.bodies) - len(at_rest.bodies):
        left_out.append(f"body outside the world left out (x{lost})")
    return level_of(name, at_rest).model_copy(update={"left_out": tuple(left_out)})


def name_of(path: Path) -> str:
    return path.stem.encode(errors="replace").decode()


def read_level_text(path: Path) -> str:
    """UTF-8 or UTF-16, by the bytes alone: declarations and byte-order marks are often false."""
    if not path.is_file():
        raise InputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: a level file has at most {MAX_FILE_BYTES:,} bytes")
    content = path.read_bytes().lstrip(b"\xff\xfe")
    return content.decode(json.detect_encoding(content), errors="replace")


def add_level(level: Level, path: Path) -> None:
    """Saves the level, unless that would replace something else."""
    add_file(path, f"{level.model_dump_json(exclude_defaults=True)}\n".encode())


def add_file(path: Path, content: bytes) -> None:
    if not path.exists():
        replace_file(path, content)
    elif path.stat().st_size != len(content) or path.read_bytes() != content:
        raise InputError(f"{path}: exists and differs; remove it, or give --out another folder")

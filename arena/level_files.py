"""Levels as JSON files."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import pydantic

from world.errors import InputError
from world.files import files_in
from world.scene import Scene

DEFAULT_SET = "starter"
MAX_FILE_BYTES = 2_000_000
MAX_BODIES = 2000
MAX_METRES = 1000

_BUNDLED = Path(__file__).with_name("levels")


class Level(pydantic.BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    version: Literal[1]
    name: str
    scene: Scene

    @pydantic.field_validator("scene")
    @classmethod
    def _is_playable(cls, scene: Scene) -> Scene:
        if fault := next(_faults(scene), None):
            raise ValueError(fault)
        return scene


def _faults(scene: Scene) -> Iterator[str]:
    if not scene.birds or not scene.pigs:
        yield "a level needs a bird and a pig"
    if len(scene.bodies) > MAX_BODIES:
        yield f"a level has at most {MAX_BODIES} bodies"
    if not 2 <= scene.camera.pixels_per_metre <= 100 or not 0 < scene.camera.ground_y < 480:
        yield "the camera needs 2 to 100 pixels a metre, and the ground on the screen"
    if not all(1 <= side <= 480 for side in scene.camera.box_to_pixels(scene.sling)[2:]):
        yield "the sling does not fit the screen"
    for number, body in enumerate(scene.bodies, 1):
        if min(body.width, body.height) <= 0 or not 0 < body.health <= 1:
            yield f"body {number} needs a size above 0, and a health above 0 and up to 1"
    outlines = [*scene.hills, *(body.corners for body in scene.bodies if body.corners)]
    if any(len(outline) < 3 for outline in outlines):
        yield "an outline needs at least 3 corners"
    numbers = [*scene.sling, *(number for outline in outlines for corner in outline for number in corner)]
    numbers += [number for body in scene.bodies for number in (body.x, body.y, body.width, body.height)]
    if max(map(abs, numbers)) > MAX_METRES:
        yield f"positions and sizes must be within {MAX_METRES} m"


def load_levels(source: str | Path = DEFAULT_SET) -> list[Level]:
    """From a level file, a folder of them (in the order of their names) or the name of a bundled set."""
    sets = {folder.name: folder for folder in _BUNDLED.iterdir()}
    path = Path(source) if Path(source).exists() else sets.get(str(source))
    if path is None:
        raise InputError(f"{source}: no such file, folder or bundled set ({', '.join(sorted(sets))})")
    files = files_in(path, ".json") if path.is_dir() else [path]
    if not files:
        raise InputError(f"{source}: no .json level in this folder")
    return [_load_level(file) for file in files]


def _load_level(path: Path) -> Level:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: a level file has at most {MAX_FILE_BYTES:,} bytes")
    try:
        return Level.model_validate(json.loads(path.read_bytes()))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc'])) or 'level'}: {first['msg']}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error})") from error


def save_level(level: Level, path: Path) -> None:
    path.write_text(level.model_dump_json(exclude_defaults=True) + "\n", encoding="utf-8")

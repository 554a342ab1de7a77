"""Physical constants by name, such as "substances.wood.density": changed and stored."""

import functools
import json
import math
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import Any

from world.constants import Physics
from world.errors import InputError
from world.files import data_folder, read_limited, replace_file

VERSION = 1
FILE_NAME = "physics.json"
SHIPPED = Path(__file__).with_name(FILE_NAME)


def constants_of(part: Any, prefix: str = "") -> dict[str, float]:
    """Every constant of a Physics, or of a part of one."""
    if is_dataclass(part):
        part = {name: getattr(part, name) for name in part.__dataclass_fields__}
    if not isinstance(part, Mapping):
        return {prefix[:-1]: part}
    return {name: value for key in part for name, value in constants_of(part[key], f"{prefix}{key}.").items()}


def with_constants(physics: Physics, constants: Mapping[str, float]) -> Physics:
    changes: dict[str, Any] = {}
    for name, value in constants.items():
        *path, last = name.split(".")
        functools.reduce(lambda branch, key: branch.setdefault(key, {}), path, changes)[last] = value
    changed: Physics = _changed(physics, changes)
    return changed


def _changed(part: Any, changes: Any) -> Any:
    if not isinstance(changes, dict):
        return changes
    if isinstance(part, Mapping):
        return {key: _changed(old, changes[key]) if key in changes else old for key, old in part.items()}
    return replace(part, **{key: _changed(getattr(part, key), change) for key, change in changes.items()})


@functools.cache
def shipped_physics() -> Physics:
    return load_physics(SHIPPED)


def physics_in_use(folder: Path | None = None) -> Physics:
    """The trained physics of a data folder, or else the shipped ones."""
    path = (folder or data_folder()) / FILE_NAME
    return load_physics(path) if path.exists() else shipped_physics()


def differing_constants(first: Physics, second: Physics) -> int:
    return len(constants_of(first).items() - constants_of(second).items())


def save_physics(physics: Physics, path: Path) -> None:
    constants = {name: float(f"{value:.5g}") for name, value in constants_of(physics).items()}
    _check(constants, path)
    replace_file(path, (json.dumps({"version": VERSION, "constants": constants}, indent=1) + "\n").encode())


def _check(constants: Mapping[str, float], path: Path) -> None:
    known = constants_of(Physics())
    for name, value in constants.items():
        may_be_zero = known.get(name) == 0 or name.endswith(("blue_gap", "per_slope"))
        if name not in known or not math.isfinite(value) or (value <= 0 and not may_be_zero):
            raise InputError(f"{path}: {name} = {value} is no constant of the game")


def load_physics(path: Path) -> Physics:
    try:
        stored = json.loads(read_limited(path, 1, "a file of physical constants"))
        if stored["version"] > VERSION:
            raise InputError(f"{path}: these physical constants need a newer fowlplay")
        _check(stored["constants"], path)
        return with_constants(Physics(), stored["constants"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not a file of physical constants, or a damaged one ({error!r})") from error

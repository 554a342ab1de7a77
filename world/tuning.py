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

VERSION = 2
FILE_NAME = "physics.json"
SHIPPED = {
    "own": Path(__file__).with_name(FILE_NAME),
    "other": Path(__file__).with_name("other_physics.json"),
}
"""For each world: the one that agents model, and one on another engine that none of ours shares."""
_SHIPPED_WITH_VERSION_1 = Path(__file__).with_name("physics_version_1.json")
"""What `train` of release 0.1 started from, usually and with `--blank`."""
_SIGNED = ("pivot_right", "pivot_up", "tap_delay", "blue_gap", "per_slope")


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
def shipped_physics(world: str = "own") -> Physics:
    if world not in SHIPPED:
        raise InputError(f"the world is {' or '.join(SHIPPED)}, not {world!r}")
    return load_physics(SHIPPED[world], Physics())


def physics_in_use(folder: Path | None = None) -> Physics:
    """The trained physics of a data folder, or else the shipped ones."""
    path = (folder or data_folder()) / FILE_NAME
    return load_physics(path) if path.exists() else shipped_physics()


def differing_constants(first: Physics, second: Physics) -> int:
    return len(constants_of(first).items() - constants_of(second).items())


def save_physics(physics: Physics, path: Path, base: Physics | None = None) -> None:
    """Only what differs from `base`, by default the shipped physics, so that their later gains apply."""
    usual = constants_of(base or shipped_physics())
    rounded = {
        name: float(f"{value:.5g}") for name, value in constants_of(physics).items() if value != usual[name]
    }
    _check(rounded, usual, path)
    replace_file(path, (json.dumps({"version": VERSION, "constants": rounded}, indent=1) + "\n").encode())


def load_physics(path: Path, base: Physics | None = None) -> Physics:
    base = base or shipped_physics()
    usual = constants_of(base)
    try:
        stored = json.loads(read_limited(path, 1, "a file of physical constants"))
        if stored["version"] > VERSION:
            raise InputError(f"{path}: these physical constants need a newer fowlplay")
        constants = stored["constants"]
        if stored["version"] == 1:
            constants = _from_version_1(constants, usual, path)
        _check(constants, usual, path)
        return replace(with_constants(base, constants), engine=int(constants.get("engine", base.engine)))
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: not a file of physical constants, or a damaged one ({error!r})") from error


def _from_version_1(
    constants: Mapping[str, float], usual: Mapping[str, float], path: Path
) -> dict[str, float]:
    """That is a full copy of an older model. What a team changed in it is changed alike in this one."""
    released = json.loads(_SHIPPED_WITH_VERSION_1.read_bytes())
    old, blank = released["shipped"], released["blank"]
    _check(constants, old, path)
    return {
        name: value if name.startswith("flight.") or not old[name] else usual[name] * value / old[name]
        for name, value in constants.items()
        if value not in (old[name], blank.get(name)) and name in usual
    }


def _check(constants: Mapping[str, float], usual: Mapping[str, float], path: Path) -> None:
    may_be_zero = {name for name, value in constants_of(Physics()).items() if value == 0}
    for name, value in constants.items():
        is_zero = value == 0 and (name in may_be_zero or name.endswith("damping"))
        is_possible = value > 0 or is_zero or name.endswith(_SIGNED)
        if (
            name not in usual
            or not (math.isfinite(value) and is_possible)
            or (name == "engine" and value not in (2, 3))
        ):
            raise InputError(f"{path}: {name} = {value} is no constant of the game")

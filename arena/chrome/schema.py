"""What a file holds. Lengths are in the game's units, with y down from the ground."""

import re
from typing import Annotated, Any

import pydantic

METRES_PER_UNIT = 0.52
GROUND_Y = -0.08
"""Where bodies rest: the game's physics keeps a small gap under them."""
PIVOT_ABOVE_BIRD = 3.9
"""Metres from the first bird's place in the file up to the sling's pivot."""
MAX_JOINTS = 1000
WELD = 2
"""The type of a joint that holds two bodies rigidly."""

_Units = Annotated[float, pydantic.Field(ge=-1500, le=1500)]


class _Part(pydantic.BaseModel, frozen=True, allow_inf_nan=False):
    pass


class Item(_Part, frozen=True):
    """A bird, or what the file calls a block: anything else that has a place."""

    id: str
    x: _Units
    y: _Units
    angle: float = 0.0
    """Degrees, clockwise."""


class FileCamera(_Part, frozen=True):
    """A camera of the level. Its edges give only its size: the game's editor lets them drift from x and y."""

    id: str
    x: _Units
    y: _Units
    left: _Units
    right: _Units
    top: _Units
    bottom: _Units


class Joint(_Part, frozen=True):
    type: int = 0
    index1: int = -1
    index2: int = -1
    """With `index1`, the blocks that it joins. They count from 0, where the blocks' keys count from 1."""


class World(_Part, frozen=True):
    bird: dict[int, Item]
    block: dict[int, Item]
    joint: Annotated[dict[int, Joint], pydantic.Field(max_length=MAX_JOINTS)]

    @pydantic.model_validator(mode="before")
    @classmethod
    def _by_kind(cls, entries: Any) -> Any:
        if not isinstance(entries, dict):
            return entries
        kinds: dict[str, dict[int, Any]] = {kind: {} for kind in cls.model_fields}
        for key, entry in entries.items():
            match = re.fullmatch(r"(bird|block|joint)_(0|[1-9][0-9]{0,8})", key)
            if not match:
                raise ValueError(f"{key[:40]!r} is none of bird_N, block_N and joint_N")
            kinds[match[1]][int(match[2])] = entry
        return {kind: dict(sorted(numbered.items())) for kind, numbered in kinds.items()}


def is_level_file(text: str) -> bool:
    """Whether it is meant as one, however damaged."""
    return bool(re.search(r'"(world|counts)"\s*:', text))


class LevelFile(_Part, frozen=True):
    camera: list[FileCamera] = []
    world: World

"""One entrant's round: what is to be played, and what came of it."""

import functools
import hashlib
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pydantic

from arena.level_files import Level
from learner.experience import Experience

PATIENCE = 120.0
"""Seconds of silence after which a client counts as hung."""


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    command: str | None = None
    """For a shell. Without one, `name` is an agent, as `--agent` takes it."""


@dataclass(frozen=True)
class Bout:
    entrant: Entrant
    levels: Sequence[Level]
    seed: int
    minutes: int
    variation: float = 1.0
    patience: float = PATIENCE

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes with the bout, the arena's code, and the entrant's files as far as they are known."""
        files = [*_sources("arena", "protocol", "world"), *_files_of(self.entrant)]
        digest = hashlib.sha256(repr(self).encode())
        for path in filter(os.path.isfile, files):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]


def _files_of(entrant: Entrant) -> list[Path]:
    if entrant.command:
        without_outputs = re.sub(r">\s*\S+", "", entrant.command)
        return list(map(Path, re.split(r"""[\s;'"]|:(?!\\)""", without_outputs)))
    source = entrant.name.rpartition(":")[0]
    module = sys.modules.get(source)
    own = Path(source if module is None else module.__file__ or "")
    learnt = sorted(Experience().folder.glob("*.*"))
    return [own, *learnt, *_sources("client", "learner", "planner", "vision")]


def _sources(*packages: str) -> list[Path]:
    root = Path(__file__).parents[2]
    paths = (path for package in packages for path in (root / package).rglob("*"))
    return sorted(path for path in paths if path.suffix in (".py", ".npz") or path.name == "physics.json")


class Played(pydantic.BaseModel, frozen=True):
    version: Literal[1] = 1
    entrant: str
    scores: tuple[int, ...]
    shots: int
    game_seconds: float
    trouble: str | None = None
    """Why the round ended early."""
    mistakes: dict[str, int] = {}
    """What went wrong along the way, and how often it was noted."""

"""One entrant's round: what is to be played, and what came of it."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import pydantic

from arena.level_files import Level
from arena.server import RULES_VERSION
from world.tuning import constants_of, shipped_physics

PATIENCE = 120.0
"""Seconds of silence after which a client counts as hung."""


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    command: str | None = None
    """For a shell. Without one, `name` is an agent, as `--agent` takes it."""


@dataclass(frozen=True, slots=True)
class Bout:
    entrant: Entrant
    levels: Sequence[Level]
    seed: int
    minutes: int
    variation: float = 1.0
    patience: float = PATIENCE

    def fingerprint(self) -> str:
        """Changes with the bout, the arena, and the files that the entrant names."""
        words = re.split(r"""[\s;'"]|:(?!\\)""", self.entrant.command or self.entrant.name)
        files = [(word, _stamp(Path(word))) for word in words]
        arena = (RULES_VERSION, constants_of(shipped_physics()), self.seed, self.minutes, self.variation)
        ours = None if self.entrant.command else version("fowlplay")
        facts = (self.entrant, files, ours, arena, [level.scene for level in self.levels])
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _stamp(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
    except OSError:
        return None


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

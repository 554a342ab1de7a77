"""One entrant's round: what is to be played, and what came of it."""

import functools
import hashlib
import math
import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pydantic

from arena.level_files import Level
from client.result import failure_lines
from lab.defaults import PATIENCE
from lab.sources import ROOT, sources
from world.constants import Physics

PORT_MARK = "{port}"
CORES_VARIABLE = "FOWLPLAY_CORES"


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    command: str | None = None
    """For a shell. Without one, `name` is an agent, as `--agent` takes it."""

    @property
    def needs_fixed_port(self) -> bool:
        return self.command is not None and PORT_MARK not in self.command


@dataclass(frozen=True)
class Bout:
    entrant: Entrant
    levels: Sequence[Level]
    seed: int
    minutes: int
    variation: float = 1.0
    patience: float = PATIENCE
    around: Physics | None = None
    """The physics around which the hidden ones are drawn; by default the shipped ones."""
    # Only our agents heed these three, so they stay out of a rival's fingerprint.
    cores: int = field(default=1, repr=False)
    thinking: float = field(default=math.inf, repr=False)
    record: Path | None = field(default=None, repr=False)
    """Where the tournament's recordings go."""
    realtime: bool = False
    """Whether a rival sits through the server's waits, so that its own clock agrees with the round's."""

    def unplayed(self) -> "BoutResult":
        return BoutResult(entrant=self.entrant.name, scores=(0,) * len(self.levels), shots=0, game_seconds=0)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes with the bout, the arena's code, and the entrant's files as far as they are known."""
        arena = [
            it for it in sources("arena", "protocol", "world") if ROOT / "arena/levels" not in it.parents
        ]
        if command := self.entrant.command:
            return digest_of(repr(self), [*arena, *_files_named_in(command)])
        return digest_of(
            repr(self) + repr((self.cores, self.thinking, self.record)),
            [*arena, *agent_files(self.entrant.name)],
        )


def digest_of(text: str, files: Iterable[Path]) -> str:
    digest = hashlib.sha256(text.encode(errors="backslashreplace"))
    for path in filter(os.path.isfile, files):
        with path.open("rb") as file:  # a rival's model may not fit into memory
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _files_named_in(command: str) -> list[Path]:
    without_outputs = re.sub(r">\s*\S+", "", command)
    return list(map(Path, re.split(r"""[\s;'"]|:(?!\\)""", without_outputs)))


def agent_files(name: str) -> list[Path]:
    """Its own comes first."""
    source = name.rpartition(":")[0]
    module = sys.modules.get(source)
    own = Path(source if module is None else module.__file__ or "")
    return [own, *learnt_files(), *sources("client", "learner", "planner", "vision")]


def learnt_files() -> list[Path]:
    from learner.store.experience import Experience  # slow to import, and a rival's bout has no use for it

    return sorted(Experience().folder.glob("*.*"))


class BoutResult(pydantic.BaseModel, frozen=True):
    version: Literal[1] = 1
    entrant: str
    scores: tuple[int, ...]
    shots: int
    game_seconds: float
    trouble: str | None = None
    """How the client crashed, hung or left, and what came of that."""
    restarts: int = 0
    level: int = 1
    """The server's level counter, which outlives a restart."""
    mistakes: dict[str, int] = {}
    """What went wrong along the way, and how often it was noted."""
    fallback_shots: int = 0
    errors: dict[str, int] = {}
    """With `fallback_shots`, as in a round's result; a rival has neither."""

    @property
    def troubles(self) -> list[str]:
        return [*filter(None, [self.trouble]), *failure_lines(self.fallback_shots, self.errors)]

    def later(self, seconds: float) -> "BoutResult":
        """After that long without play. The round's clock runs only once the client has joined."""
        return self.model_copy(update={"game_seconds": self.game_seconds and self.game_seconds + seconds})

"""What is known of a match that was played with certain settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from world.errors import InputError

Settings = Mapping[str, Any]
"""A value for each module, by name: a string, a number or a truth value."""


class Context(NamedTuple):
    game: str
    level: str = ""
    features: tuple[float, ...] = ()
    """Scaled so that levels 1 apart are still much alike, and levels 3 apart have nothing in common."""


@dataclass(frozen=True, slots=True)
class Match:
    context: Context
    settings: Settings
    won: bool
    score: float
    reward: float
    """What the bandits maximise. Levels borrow from each other, so give it one scale on all."""
    iterations_per_move: float

    def __post_init__(self) -> None:
        if not all(
            map(math.isfinite, (self.score, self.reward, self.iterations_per_move, *self.context.features))
        ):
            raise InputError("a match's score, reward, iterations and features must be finite")

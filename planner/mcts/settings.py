"""The five modules, which a bandit may choose, and the constants, which a game's author does."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from world.errors import InputError

LossAvoidance = Literal["off", "retry", "rehearse"]
FinalChoice = Literal["mean", "visits"]


@dataclass(frozen=True, slots=True)
class Modules:
    """The defaults are the base agent."""

    heuristic: str = "off"
    """The name of the heuristic that takes the place of the plain value."""
    preinitialise: bool = False
    """Whether waits, such as the one before the first move, are spent on the tree."""
    macro_length: int = 1
    """The moves that one decision lasts."""
    loss_avoidance: LossAvoidance = "off"
    """`retry`: a lost simulation tries the alternatives to its last action, and keeps the best.
    `rehearse`: that, and the choice is played over and over, and gives way to one that loses less."""
    final_choice: FinalChoice = "mean"

    def __post_init__(self) -> None:
        _require(self, "macro_length", self.macro_length >= 1, "1 or more")
        for name, kind in (("loss_avoidance", LossAvoidance), ("final_choice", FinalChoice)):
            _require(self, name, getattr(self, name) in get_args(kind), " or ".join(get_args(kind)))


@dataclass(frozen=True, slots=True)
class Tuning:
    """The first four defaults are those of the thesis."""

    exploration: float = 1 / math.sqrt(2)
    """UCT's Cp, in units of value."""
    simulation_steps: int = 10
    action_widening: float | None = None
    """A node with n visits has tried its first n ** this actions. None tries all first, in random order."""
    outcome_widening: float = 0.0
    """An action with n visits has n ** this sampled outcomes. With 0, its first sample stands for all."""
    most_retries: int = 8
    """The alternatives that loss avoidance tries, from the front of the list."""
    rehearsal_share: float = 0.4
    """The part of a decision's budget that rehearsing takes."""
    rehearsal_lookahead: int = 2
    """The follow-ups that a rehearsal adds to the choice, to see a trap before it shuts."""
    most_nodes: int = 20_000
    """A tree of this size only refines its means, until a move frees a part of it."""
    most_depth: int = 50
    """In decisions. A reused line would otherwise grow all match, and each iteration slow down with it."""

    def __post_init__(self) -> None:
        for name in ("exploration", "simulation_steps", "most_retries", "rehearsal_lookahead"):
            _require(self, name, 0 <= getattr(self, name) < math.inf, "0 or more")
        for name in ("action_widening", "outcome_widening", "rehearsal_share"):
            _require(self, name, 0 <= (getattr(self, name) or 0) <= 1, "from 0 to 1")
        _require(self, "most_nodes", self.most_nodes >= 2, "2 or more")
        _require(self, "most_depth", self.most_depth >= 1, "1 or more")


def _require(settings: object, name: str, holds: bool, wanted: str) -> None:
    if not holds:
        raise InputError(f"{name} must be {wanted}, not {getattr(settings, name)!r}")

"""What the search needs to know of a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from random import Random
from typing import Any, Generic, TypeVar

import numpy as np

State = TypeVar("State")
Action = TypeVar("Action")
"""Anything but None. Actions are compared with `==`."""

Value = Callable[[State], float]
"""The worth of the whole match so far, in the state where a simulation stops, finished or not."""


class ForwardModel(ABC, Generic[State, Action]):
    """The search keeps states and steps from each many times, so a state must never change."""

    null_action: Action | None = None
    """Doing nothing, if the game allows it. It is offered in the tree but not in simulations."""

    @abstractmethod
    def actions(self, state: State) -> Sequence[Action]:
        """Empty once the game is over. With `Tuning.action_widening`, put the most promising first."""

    @abstractmethod
    def step(self, state: State, action: Action, chance: Random) -> State:
        """One possible result, with all its luck drawn from `chance`."""

    @abstractmethod
    def lost(self, state: State) -> bool: ...

    def simulation_actions(self, state: State) -> Sequence[Action]:
        """What simulations draw from: a short list, if most actions are poor. Empty only at the end."""
        return self.actions(state)

    def follow_up(self, state: State, action: Action) -> Action | None:
        """How a macro-action goes on in the state that `action` led to. None ends it."""
        return action if action == self.null_action or action in self.actions(state) else None

    def same(self, predicted: State, real: State) -> bool:
        """Whether what was worked out for the one, its actions included, holds for the other."""
        return _equal(predicted, real)


def _equal(one: Any, other: Any) -> bool:
    """As `==`, which gives no single answer for numpy arrays or for what holds them."""
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    try:
        return bool(one == other)
    except ValueError:
        if is_dataclass(one):
            return all(
                _equal(getattr(one, it.name), getattr(other, it.name)) for it in fields(one) if it.compare
            )
        if isinstance(one, dict):
            return one.keys() == other.keys() and all(_equal(one[key], other[key]) for key in one)
        if isinstance(one, tuple | list):
            return len(one) == len(other) and all(map(_equal, one, other))
        raise

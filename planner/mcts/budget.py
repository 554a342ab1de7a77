"""How long to think. Every forward step passes through the meter, so none goes uncounted."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Generic

from planner.mcts.model import Action, ForwardModel, State
from world.errors import InputError


@dataclass(frozen=True, slots=True)
class Budget:
    """Thinking stops at the first limit that is reached. Time is overrun by one step at most."""

    steps: float = math.inf
    seconds: float = math.inf
    interrupted: Callable[[], bool] | None = None
    """Asked before each step, for a wait of unknown length: a `threading.Event().is_set`, say."""

    def __post_init__(self) -> None:
        if math.isnan(self.steps) or math.isnan(self.seconds):
            raise InputError("a budget's steps and seconds must be numbers")
        if min(self.steps, self.seconds) == math.inf and not self.interrupted:
            raise InputError("a budget needs steps, seconds or a way to be interrupted")


class Spent(Exception):
    """The budget has run out."""


class Meter(Generic[State, Action]):
    def __init__(self, model: ForwardModel[State, Action], chance: Random, now: Callable[[], float]) -> None:
        self._step, self._chance, self._now = model.step, chance, now
        self.start(Budget(steps=0))

    def start(self, budget: Budget, share: float = 1) -> None:
        """Only that share of the budget can be spent, until `allow` frees more."""
        self.steps = 0
        self._budget, self._started = budget, self._now()
        self._timed = budget.seconds < math.inf or budget.interrupted is not None
        self.allow(share)

    def allow(self, share: float) -> None:
        self._most_steps = self._budget.steps * share if share else 0
        self._deadline = self._started + self._budget.seconds * share

    def step(self, state: State, action: Action) -> State:
        # As `charge`, without the cost of a call in the innermost loop.
        if self.steps + 1 > self._most_steps or (self._timed and self._late()):
            raise Spent
        self.steps += 1
        return self._step(state, action, self._chance)

    def charge(self) -> None:
        """Counts a step that the model does not take."""
        if self.steps + 1 > self._most_steps or (self._timed and self._late()):
            raise Spent
        self.steps += 1

    def _late(self) -> bool:
        interrupted = self._budget.interrupted
        return self._now() >= self._deadline or (interrupted is not None and interrupted())

"""The command's options for an agent that is being made."""

import contextlib
import functools
import math
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass

from client.agents.calibration import NewAim
from learner.store.experience import Experience
from planner.aim.fitted import FittedAim
from planner.aim.official import Trajectories


@dataclass(frozen=True, slots=True)
class AgentOptions:
    """They are not passed as arguments, since a user's constructor need not take any or hand them on."""

    thinking: float = math.inf
    cores: int | None = None
    seed: int | None = None
    aim: str = "official"
    experience: Experience | None = None
    """Where shots are stored; None in local rounds."""
    rollouts: int | None = None
    """The most to simulate for each shot, where thinking is counted and not timed."""

    @staticmethod
    def current() -> "AgentOptions":
        """The command's while it makes its agent, and otherwise the defaults."""
        return _current.get(AgentOptions())

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def new_aim(self) -> NewAim:
        if self.aim == "fitted":
            return functools.partial(FittedAim, flight=(self.experience or Experience()).physics().flight)
        return Trajectories.of


_current: ContextVar[AgentOptions] = ContextVar("agent_options")

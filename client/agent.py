"""What an agent is given, and what it must give back."""

import math
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic

from planner.ber.targets import Candidate
from planner.ber.tree import Tree
from world.flight import Shot
from world.scene import Bird, Point, Scene

THINKING_SECONDS = 10.0

_FIRST_WIN_POINTS = 40_000
_BETTER_WIN_POINTS = 6_000


@dataclass(frozen=True, slots=True)
class Option:
    shot: Shot
    expected_points: float
    """Of this shot alone."""
    candidate: Candidate | None = None
    """The node of the tree that it hits, if any."""
    gain: float | None = None
    """By how much it is expected to raise our best score on the level, with the birds that follow."""
    clear_chance: float | None = None
    """That this shot kills every pig."""


@dataclass(frozen=True, slots=True)
class Decision:
    """A shot with its reasons, which are recorded and drawn."""

    shot: Shot
    chosen: Option | None = None
    options: tuple[Option, ...] = ()
    tree: Tree = ()
    reason: str = ""
    """A line for people."""


@dataclass(frozen=True, slots=True)
class Outcome:
    level: int
    before: Scene
    decision: Decision
    points: int | None
    """What the shot earned, without the bonus for unused birds; None if that could not be seen."""
    after: Scene | None = None
    """None if the attempt ended."""
    trail: tuple[Point, ...] = ()
    """The dots that the bird left, in pixels."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    is_real: bool = False
    """Whether it was seen in the real game. A shot in the arena or in a simulation is practice."""

    @property
    def shot(self) -> Shot:
        return self.decision.shot


@dataclass(frozen=True, slots=True)
class Attempt:
    shots: tuple[Outcome, ...]
    won: bool
    score: int
    """As read from the screen; 0 if lost or unreadable."""


@dataclass(frozen=True, slots=True)
class Standing:
    level: int
    best: int = 0
    """As the server has it, or will with the next load."""
    best_of_all: int = 0
    """Of every team, where the server tells."""
    attempts: tuple[Attempt, ...] = ()

    @property
    def is_solved(self) -> bool:
        return self.best > 0


@dataclass(frozen=True, slots=True)
class Turn:
    scene: Scene
    deadline: float
    """When, by `now`, a plain shot is fired in the agent's place."""
    level: int = 1
    shots: tuple[Outcome, ...] = ()
    """Of this attempt so far."""
    attempts: tuple[Attempt, ...] = ()
    """Earlier ones at this level."""
    now: Callable[[], float] = monotonic
    score: int = 0
    """Of this attempt so far."""
    standings: tuple[Standing, ...] = ()
    round_seconds_left: float = math.inf

    @property
    def best(self) -> int:
        """Our score to beat on this level."""
        return next((it.best for it in self.standings if it.level == self.level), 0)

    @property
    def seconds_left(self) -> float:
        return self.deadline - self.now()

    @property
    def bird(self) -> Bird:
        """The bird to be fired; red if vision could not tell."""
        return self.scene.bird or Bird.RED


@dataclass(frozen=True, slots=True)
class Wait:
    """Time in which the client only waits for the game."""

    standings: tuple[Standing, ...]
    loading: int | None
    """The level that is being loaded; None while a shot plays out."""
    is_over: Callable[[], bool]
    now: Callable[[], float] = monotonic


class Agent(ABC):
    """Its methods run one at a time, in a thread beside the client. One that hangs is interrupted."""

    @abstractmethod
    def shoot(self, turn: Turn) -> Shot | Decision: ...

    def learn(self, outcome: Outcome) -> None:  # noqa: B027
        """Called after each shot."""

    def ponder(self, wait: Wait) -> None:  # noqa: B027
        """Thinking that costs the round nothing. It must return once `wait.is_over()`."""

    def gives_up(self, turn: Turn) -> bool:
        """Asked before every shot but an attempt's first."""
        return False

    def next_level(self, standings: Sequence[Standing], seconds_left: float) -> int:
        return most_promising_level(standings)


def decide(agent: Agent, turn: Turn) -> Decision:
    answer = agent.shoot(turn)
    decision = answer if isinstance(answer, Decision) else Decision(answer)
    if not isinstance(decision.shot, Shot):
        raise TypeError(f"{type(agent).__name__}.shoot must return a Shot, not {decision.shot!r}")
    return decision


def most_promising_level(standings: Sequence[Standing]) -> int:
    """The level with most to gain, less so for each try that it has had."""

    def promise(standing: Standing) -> float:
        gain = max(_BETTER_WIN_POINTS, standing.best_of_all - standing.best)
        return (gain if standing.is_solved else max(gain, _FIRST_WIN_POINTS)) / (1 + len(standing.attempts))

    return max(standings, key=promise).level

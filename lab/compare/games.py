"""One agent's attempts at one level with one seed: what is to be played, and what came of it."""

import contextlib
import math
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pydantic

from arena.variation import hidden_physics
from client.agent import Agent, Attempt, Outcome
from client.agents.loading import load_agent
from client.agents.options import AgentOptions
from client.events.failures import FALLBACK
from lab.compare.examinee import Examinee
from lab.compare.remote import living_among
from lab.defaults import ROLLOUTS_A_SHOT
from lab.practice.simulated_round import SimulatedRound
from lab.report.decision import first_obstacle
from world.constants import Physics
from world.errors import InputError
from world.scene import Scene

AgentSource = str | Callable[[], Agent]
"""A name, as `--agent` takes it, or a class or function that makes the agent."""


@dataclass(frozen=True, slots=True)
class Conditions:
    attempts: int = 1
    rollouts: int = ROLLOUTS_A_SHOT
    variation: float = 1.0
    aim: str = "official"
    around: Physics | None = None
    """The physics around which the hidden ones are drawn; by default the shipped ones."""


@dataclass(frozen=True, slots=True)
class Fixture:
    agent: str
    source: AgentSource
    level: str
    scene: Scene
    seed: int
    conditions: Conditions
    is_recorded: bool = False
    files: Mapping[str, bytes] | None = None
    """What the agent needs of our disk, on a machine that does not share it."""


class ShotResult(pydantic.BaseModel, frozen=True):
    attempt: int
    shot: int
    bird: str
    degrees: float
    tap: float
    power: float
    meets: str
    """What the aimed arc meets first."""
    expected_points: int | None
    points: int
    pigs_killed: int
    pigs_left: int
    blocks_broken: int
    reason: str


class Game(pydantic.BaseModel, frozen=True):
    agent: str
    level: str
    seed: int
    scores: tuple[int, ...]
    """Of each attempt; 0 for a lost one."""
    shots: tuple[ShotResult, ...]
    fallback_shots: int
    errors: dict[str, int]
    recording: str = ""

    @property
    def score(self) -> int:
        return max(self.scores)

    @property
    def pigs_left(self) -> int:
        """In the attempt that came closest."""
        return min(it.pigs_left for it in self.shots)


@dataclass(frozen=True, slots=True)
class Played:
    """A game, with what is of use only at once."""

    game: Game
    attempts: tuple[Attempt, ...]
    """Empty unless it is recorded."""
    first_traceback: str
    longest_thought: float


def play_game(fixture: Fixture) -> Played:
    """The luck depends on the seed and the level's name alone, and a new agent is made for it."""
    conditions, name = fixture.conditions, f"{fixture.seed} {fixture.level}"
    luck, own_seed = random.Random(f"luck {name}"), random.Random(f"agent {name}").getrandbits(31)
    physics = hidden_physics(luck, conditions.variation, conditions.around)
    with living_among(fixture.files), _seeded_globally(own_seed), contextlib.redirect_stdout(sys.stderr):
        agent = Examinee(make_agent(fixture.source, conditions, own_seed), conditions.rollouts)
        round_ = SimulatedRound(
            agent, [fixture.scene], luck.getrandbits(64), variation=conditions.variation, physics=physics
        )
        attempts = tuple(round_.attempt() for _ in range(conditions.attempts))
    game = Game(
        agent=fixture.agent,
        level=fixture.level,
        seed=fixture.seed,
        scores=tuple(it.score for it in attempts),
        shots=tuple(
            _shot_result(number, shot, outcome)
            for number, attempt in enumerate(attempts, 1)
            for shot, outcome in enumerate(attempt.shots, 1)
        ),
        fallback_shots=sum(it.decision.reason is FALLBACK for attempt in attempts for it in attempt.shots),
        errors=agent.errors,
    )
    return Played(game, attempts if fixture.is_recorded else (), agent.first_traceback, agent.longest_thought)


def make_agent(source: AgentSource, conditions: Conditions, seed: int) -> Agent:
    if isinstance(source, str):
        return load_agent(source, seed, aim=conditions.aim, cores=0, rollouts=conditions.rollouts)
    with AgentOptions(cores=0, seed=seed, aim=conditions.aim, rollouts=conditions.rollouts).applied():
        agent = source()
    if not isinstance(agent, Agent):
        raise InputError(f"{source!r} must make a fowlplay.Agent, not {agent!r}")
    return agent


@contextlib.contextmanager
def _seeded_globally(seed: int) -> Iterator[None]:
    """For agents that call `random.choice` or `np.random.rand`."""
    pythons, numpys = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)  # noqa: NPY002


def _shot_result(attempt: int, number: int, outcome: Outcome) -> ShotResult:
    before, after, shot = outcome.before, outcome.after or outcome.before, outcome.shot
    expected = getattr(outcome.decision.chosen, "expected_points", None)
    is_number = isinstance(expected, int | float | np.number) and math.isfinite(expected)
    return ShotResult(
        attempt=attempt,
        shot=number,
        bird=str(before.birds[0]),
        degrees=round(math.degrees(shot.angle), 2),
        tap=round(shot.tap, 3),
        power=round(shot.power, 3),
        meets=first_obstacle(before, shot),
        expected_points=round(expected) if is_number else None,  # type: ignore[arg-type]
        points=outcome.points or 0,
        pigs_killed=len(before.pigs) - len(after.pigs),
        pigs_left=len(after.pigs),
        blocks_broken=len(before.blocks) - len(after.blocks),
        reason=str(outcome.decision.reason),
    )

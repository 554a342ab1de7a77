"""Attempts and rounds with the arena's physics and waits, but no pixels, socket or real time.

Thinking is charged by the rollout, so a run depends on its seed alone. It is no measure of a real round.
"""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from arena.variation import hidden_layout, hidden_physics
from client.agent import THINKING_SECONDS, Agent, Attempt, Outcome, Standing, Turn, Wait, decide
from client.round.scoreboard import Scoreboard
from world.constants import POINTS_PER_UNUSED_BIRD, Physics
from world.flight import Shot, path_of
from world.layout import Layout
from world.noise import AIM_AND_TAP
from world.physics import Simulation
from world.scene import Point, Scene

ROLLOUTS_A_SECOND = 200
"""On one core."""

# In seconds.
_LOAD, _LOOK, _WON_PAGE, _LOST_PAGE = 6.0, 0.5, 10.0, 2.5


class SimulatedAttempt(contextlib.AbstractContextManager["SimulatedAttempt"]):
    """One attempt, shot by shot. It must be closed, as by a `with` block."""

    def __init__(self, layout: Layout, physics: Physics, chance: Random) -> None:
        """`chance` gives the errors of aim and tap, which do not depend on the shots."""
        self.scene = layout.scene
        self.trail: tuple[Point, ...] = ()
        """The dots that the last bird left, in pixels."""
        self._game, self._chance = Simulation(layout, physics), chance

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._game.close()

    @property
    def is_won(self) -> bool:
        return not self.scene.pigs

    @property
    def is_over(self) -> bool:
        return self.is_won or not self.scene.birds

    @property
    def points(self) -> int:
        """So far, without the bonus for unused birds."""
        return self._game.points

    @property
    def score(self) -> int:
        """What the level counts for: 0 unless it is won."""
        return self.is_won * (self.points + POINTS_PER_UNUSED_BIRD * len(self.scene.birds))

    def shoot(self, shot: Shot) -> float:
        """Gives the seconds until all is slow, which a client would have waited."""
        game, before, start = self._game, self.scene, self._game.time
        fired = AIM_AND_TAP.of_shot(shot, self._chance)
        game.play(before.birds[0], fired, hasty=True)
        seconds = game.time - start
        game.run(2)  # the next shot is chosen before the last creep has ended
        self.scene = replace(before, birds=before.birds[1:], bodies=tuple(game.bodies().values()))
        path = path_of(before.pivot, before.birds[0], replace(fired, tap=0), game.physics.flight)
        trail = path[(path[:, 0] > before.pivot[0]) & (path[:, 0] < min(it.x for it in before.bodies))]
        self.trail = tuple(map(tuple, before.camera.to_pixels(trail).tolist()))
        return seconds


class SimulatedRound:
    def __init__(
        self,
        agent: Agent,
        levels: Sequence[Scene],
        seed: int,
        cores: int = 1,
        variation: float = 1.0,
        physics: Physics | None = None,
        learns: bool = True,
    ) -> None:
        """Without `physics`, it draws them as the arena does. The agent is told outcomes if it `learns`."""
        self._agent, self._rate, self._chance = agent, cores * ROLLOUTS_A_SECOND, Random(seed)
        self._physics, self._learns = physics or hidden_physics(self._chance, variation), learns
        self._layouts = [hidden_layout(scene, self._chance, variation) for scene in levels]
        self._scoreboard = Scoreboard(len(levels))
        self._waited, self._end = 0.0, math.inf

    def play_round(self, minutes: float) -> list[int]:
        """Gives each level's best score."""
        self._end = self.now() + 60 * minutes
        while (left := self._end - self.now()) > 0:
            self.attempt(self._agent.next_level(self._standings, left))
        return [it.best for it in self._standings]

    def attempt(self, level: int = 1) -> Attempt:
        self._wait(_LOAD, loading=level)
        # An attempt's luck must not depend on how many shots the earlier ones took.
        shots, luck = tuple[Outcome, ...](), Random(self._chance.getrandbits(64))
        with SimulatedAttempt(self._layouts[level - 1], self._physics, luck) as game:
            while not game.is_over:
                turn = self._turn(game.scene, level, shots, game.points)
                if shots and self._agent.gives_up(turn):
                    break
                shots += (self._shoot(turn, game),)
            self._wait(_WON_PAGE if game.is_won else _LOST_PAGE * game.is_over)
            attempt = Attempt(shots, game.is_won, game.score)
        if self.now() < self._end:
            self._scoreboard.add(level, attempt)
            self._scoreboard.count(level, attempt.score)
        return attempt

    def _shoot(self, turn: Turn, game: SimulatedAttempt) -> Outcome:
        decision = decide(self._agent, turn)
        self._wait(game.shoot(decision.shot) + _LOOK)
        points = game.points - turn.score
        outcome = Outcome(turn.level, turn.scene, decision, points, game.scene, game.trail, id="")
        if self._learns:
            self._agent.learn(outcome)
        return outcome

    def _turn(self, scene: Scene, level: int, shots: tuple[Outcome, ...], score: int) -> Turn:
        now, attempts = self.now(), self._scoreboard.standings[level].attempts
        return Turn(
            scene,
            now + THINKING_SECONDS,
            level,
            shots,
            attempts,
            self.now,
            score,
            self._standings,
            self._end - now,
        )

    def _wait(self, seconds: float, loading: int | None = None) -> None:
        end = self.now() + seconds
        self._agent.ponder(Wait(self._standings, loading, lambda: self.now() >= end, self.now))
        self._waited += max(0, end - self.now())

    def now(self) -> float:
        return self._waited + getattr(self._agent, "rollouts", 0) / self._rate

    @property
    def _standings(self) -> tuple[Standing, ...]:
        return tuple(self._scoreboard.standings.values())

"""Attempts and rounds with the arena's physics and waits, but no pixels, socket or real time.

Thinking is charged by the rollout, so a run depends on its seed alone. It is no measure of a real round.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from arena.variation import hidden_layout, hidden_physics
from client.agent import THINKING_SECONDS, Agent, Attempt, Outcome, Standing, Turn, Wait, decide
from client.round.scoreboard import Scoreboard
from world.constants import POINTS_PER_UNUSED_BIRD, Physics
from world.flight import path_of
from world.noise import AIM_AND_TAP
from world.physics import Simulation
from world.scene import Scene

ROLLOUTS_A_SECOND = 200
"""On one core."""

# In seconds.
_LOAD, _LOOK, _WON_PAGE, _LOST_PAGE = 6.0, 0.5, 10.0, 2.5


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
        scene, shots = self._layouts[level - 1].scene, tuple[Outcome, ...]()
        with Simulation(self._layouts[level - 1], self._physics) as game:
            while scene.birds and scene.pigs:
                turn = self._turn(scene, level, shots, game.points)
                if shots and self._agent.gives_up(turn):
                    break
                shots += (self._shoot(turn, game),)
                scene = shots[-1].after or scene
            won = not scene.pigs
            self._wait(_WON_PAGE if won else _LOST_PAGE * (not scene.birds))
            attempt = Attempt(shots, won, won * (game.points + POINTS_PER_UNUSED_BIRD * len(scene.birds)))
        if self.now() < self._end:
            self._scoreboard.add(level, attempt)
            self._scoreboard.count(level, attempt.score)
        return attempt

    def _shoot(self, turn: Turn, game: Simulation) -> Outcome:
        scene, decision, start = turn.scene, decide(self._agent, turn), game.time
        fired = AIM_AND_TAP.of_shot(decision.shot, self._chance)
        game.play(scene.birds[0], fired, hasty=True)
        self._wait(game.time - start + _LOOK)
        game.run(2)  # the next shot is chosen before the last creep has ended
        after = replace(scene, birds=scene.birds[1:], bodies=tuple(game.bodies().values()))
        path = path_of(scene.pivot, turn.bird, replace(fired, tap=0), self._physics.flight)
        trail = path[(path[:, 0] > scene.pivot[0]) & (path[:, 0] < min(it.x for it in scene.bodies))]
        dots = tuple(map(tuple, scene.camera.to_pixels(trail).tolist()))
        outcome = Outcome(turn.level, scene, decision, game.points - turn.score, after, dots, id="")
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

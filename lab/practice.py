"""Local play for training. It skips the pixels and the socket, so it is no measure of a round."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

from client.agent import Agent, Attempt, Decision, Outcome, Turn, decide
from client.agents.ber import BerAgent
from lab.generating import random_scene
from learner.ensemble import Ensemble
from world.constants import POINTS_PER_UNUSED_BIRD, Physics
from world.physics import Simulation
from world.scene import Scene
from world.tuning import varied

_EXPLORING = 0.1


class Explorer(BerAgent):
    """Now and then shoots at the kind that it knows least, which UCB drops after a poor start."""

    def __init__(self, ensemble: Ensemble, chance: random.Random) -> None:
        super().__init__(ensemble)
        self._chance = chance

    def shoot(self, turn: Turn) -> Decision:
        decision = super().shoot(turn)
        if not decision.options or self._chance.random() > _EXPLORING:
            return decision
        options = self._chance.sample(decision.options, len(decision.options))
        uses = {
            it: self.ensemble.regressors[turn.bird, it.candidate.kind].count for it in options if it.candidate
        }
        chosen = min(uses, key=uses.__getitem__)
        return replace(decision, shot=chosen.shot, chosen=chosen)


def attempt_level(agent: Agent, scene: Scene, physics: Physics, learns: bool = True) -> Attempt:
    shots: tuple[Outcome, ...] = ()
    with Simulation(scene, physics) as simulation:
        while scene.birds and scene.pigs:
            decision, points = decide(agent, Turn(scene, math.inf, shots=shots)), simulation.points
            simulation.play(scene.birds[0], decision.shot)
            after = replace(scene, birds=scene.birds[1:], bodies=tuple(simulation.bodies().values()))
            shots += (Outcome(1, scene, decision, simulation.points - points, after, id=""),)
            if learns:
                agent.learn(shots[-1])
            scene = after
        score = 0 if scene.pigs else simulation.points + POINTS_PER_UNUSED_BIRD * len(scene.birds)
    return Attempt(shots, not scene.pigs, score)


def practise(ensemble: Ensemble, physics: Physics, seed: int | None) -> Iterator[Attempt]:
    """Without end, each attempt on a new level under new physics."""
    chance = random.Random(seed)
    agent = Explorer(ensemble, chance)
    while True:
        yield attempt_level(agent, random_scene(chance), varied(physics, chance))

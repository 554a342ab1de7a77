"""Local play for training. It skips the pixels and the socket, so it is no measure of a round."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

from client.agent import Agent, Attempt, Outcome, Turn, decide
from lab.generating import random_scene
from world.constants import POINTS_PER_UNUSED_BIRD, Physics
from world.physics import Simulation
from world.scene import Scene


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


def practise(agent: Agent, seed: int | None) -> Iterator[Attempt]:
    """Without end, each attempt on a new level under new physics."""
    chance = random.Random(seed)
    while True:
        yield attempt_level(agent, random_scene(chance), Physics().varied(chance))

"""A policy that was trained in the Gymnasium environment, as an agent."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from client.agent import Agent, Turn
from lab.practice.actions import shot_of
from lab.practice.observations import observer
from world.flight import Shot


class PolicyAgent(Agent):
    def __init__(self, policy: Callable[[Any], ArrayLike], observation: str = "objects") -> None:
        """The policy is a function from the environment's observation to its action."""
        self._policy, self._observe = policy, observer(observation)

    def shoot(self, turn: Turn) -> Shot:
        scene = turn.scene
        if not scene.bird:  # vision missed it, which never happens in training
            scene = replace(scene, birds=(turn.bird, *scene.birds), loaded=True)
        return shot_of(self._policy(self._observe(scene)), scene)

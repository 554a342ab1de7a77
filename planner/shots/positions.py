"""Angry Birds as a game for the tree search: a move is a shot, and a step is one rollout."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from planner.mcts.model import ForwardModel
from planner.shots.sampling import ShotSampler
from world.flight import Shot
from world.forecast import WorldModel
from world.layout import Layout
from world.scene import Scene

_ACTIONS = 40


@dataclass(frozen=True, eq=False)
class Position:
    """An attempt between two shots."""

    scene: Scene
    points: int = 0
    """Scored so far."""
    hints: Sequence[Shot] = ()
    """Shots to try first, with others near them."""
    has_key: bool = False
    """Whether the first body is a pig whose fate is followed, as the key of a deceptive level is."""
    actions: list[Shot] = field(default_factory=list, init=False)
    """Filled when they are first asked for."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.scene)

    @property
    def is_over(self) -> bool:
        return not (self.scene.pigs and self.scene.birds)

    def after(
        self, shot: Shot, model: WorldModel, chance: Random, aftermath: float | None = None
    ) -> "Position":
        """By one rollout."""
        scene = self.scene
        if self.is_over:
            return self
        with model.rollout(self.layout, scene.birds[0], shot, chance, aftermath) as simulation:
            bodies, points = simulation.bodies(), self.points + simulation.points
        after = replace(scene, birds=scene.birds[1:], bodies=tuple(bodies.values()))
        return Position(after, points, has_key=self.has_key and 0 in bodies)


class ShotModel(ForwardModel[Position, Shot]):
    """Each step draws its own constants, strengths and errors of aim, so a fragile shot does badly."""

    def __init__(self, world: WorldModel) -> None:
        self._world, self._flight = world, world.physics.flight

    def actions(self, state: Position) -> Sequence[Shot]:
        if not (state.actions or state.is_over):
            sampler, chance = ShotSampler(state.scene, self._flight), Random(state.points)
            near = (sampler.near(hint, chance) for hint in state.hints)
            shots = itertools.chain(state.hints, near, sampler.shots(chance))
            state.actions.extend(dict.fromkeys(itertools.islice(shots, _ACTIONS)))
        return state.actions

    def simulation_actions(self, state: Position) -> Sequence[Shot]:
        """The search only asks whether there are any, since values take the place of random play."""
        return () if state.is_over else (Shot(0),)

    def step(self, state: Position, action: Shot, chance: Random) -> Position:
        return state.after(action, self._world, chance)

    def lost(self, state: Position) -> bool:
        return bool(state.scene.pigs) and not state.scene.birds

    def follow_up(self, state: Position, action: Shot) -> Shot:
        """The next bird goes through the same breach."""
        return ShotSampler(state.scene, self._flight).tapped(action.angle, Random(state.points), action.power)

    def same(self, predicted: Position, real: Position) -> bool:
        return predicted is real

"""Angry Birds as a game for the tree search: a move is a shot, and a step is one rollout."""

import copy
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from planner.mcts.model import ForwardModel
from planner.shots.sweep import Sweep
from world.constants import AIM_NOISE, TAP_NOISE, Physics
from world.flight import Shot
from world.layout import Layout
from world.physics import Simulation
from world.scene import Scene

_AFTERMATH = 5.0
_PLACE = 0.05
"""Metres: the standard deviation of where things are seen."""
_STRENGTH_SPREAD = 0.25
"""A picture shows only which quarter of its strength a body has left."""
_ACTIONS = 40


@dataclass(frozen=True, eq=False)
class Position:
    """An attempt between two shots."""

    scene: Scene
    points: int = 0
    """Scored so far."""
    hints: Sequence[Shot] = ()
    """Shots to try first, with others near them."""
    actions: list[Shot] = field(default_factory=list, init=False)
    """Filled when they are first asked for."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.scene)

    @property
    def is_over(self) -> bool:
        return not (self.scene.pigs and self.scene.birds)


class ShotModel(ForwardModel[Position, Shot]):
    """Each step draws its own constants, strengths and errors of aim, so a fragile shot does badly."""

    def __init__(self, guesses: Sequence[Physics]) -> None:
        self._guesses, self._flight = guesses, guesses[0].flight

    def actions(self, state: Position) -> Sequence[Shot]:
        if not (state.actions or state.is_over):
            sweep, chance = Sweep(state.scene, self._flight), Random(state.points)
            near = (sweep.near(hint, chance) for hint in state.hints)
            shots = itertools.chain(state.hints, near, sweep.shots(chance))
            state.actions.extend(dict.fromkeys(itertools.islice(shots, _ACTIONS)))
        return state.actions

    def simulation_actions(self, state: Position) -> Sequence[Shot]:
        """The search only asks whether there are any, since values take the place of random play."""
        return () if state.is_over else (Shot(0),)

    def step(self, state: Position, action: Shot, chance: Random) -> Position:
        scene, layout, gauss = state.scene, copy.copy(state.layout), chance.gauss
        layout.strengths = [it * math.exp(gauss(0, _STRENGTH_SPREAD)) for it in layout.strengths]
        # Moving the sling is the same as misjudging where the whole structure stands.
        sling = scene.sling._replace(left=gauss(scene.sling.left, _PLACE), top=gauss(scene.sling.top, _PLACE))
        layout.scene = replace(scene, sling=sling)
        shot = Shot(
            gauss(action.angle, AIM_NOISE), action.tap and abs(gauss(action.tap, TAP_NOISE)), action.power
        )
        with Simulation(layout, chance.choice(self._guesses)) as simulation:
            simulation.play(scene.birds[0], shot, _AFTERMATH, hasty=True)
            after = replace(scene, birds=scene.birds[1:], bodies=tuple(simulation.bodies().values()))
            return Position(after, state.points + simulation.points)

    def lost(self, state: Position) -> bool:
        return bool(state.scene.pigs) and not state.scene.birds

    def follow_up(self, state: Position, action: Shot) -> Shot:
        """The next bird goes through the same breach."""
        return Sweep(state.scene, self._flight).tapped(action.angle, Random(state.points))

    def same(self, predicted: Position, real: Position) -> bool:
        return predicted is real

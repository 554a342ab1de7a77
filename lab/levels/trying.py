"""Shots worth trying, and what comes of them."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from world.constants import Flight, Physics
from world.flight import Shot, heights, path_of, seconds_to
from world.layout import Layout
from world.physics import Simulation
from world.scene import Bird, Body, Material, Scene, Shape

_ANGLES = np.radians(np.arange(-30, 86, 0.1))
_TAP_SHARES = {Bird.YELLOW: (0.5, 0.95), Bird.BLUE: (0.55, 0.9), Bird.WHITE: (0.9, 1.0)}
"""Of the way to the target."""
_AFTERMATH = 8.0


@dataclass(frozen=True)
class Position:
    """A level between two shots."""

    scene: Scene
    physics: Physics
    has_key: bool = False
    """Whether the first body is the pig that a deceptive level turns on."""
    points: int = 0

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.scene)

    def after(self, shot: Shot, aftermath: float = _AFTERMATH) -> "Position":
        if not self.scene.pigs:
            return self
        with Simulation(self._layout, self.physics) as simulation:
            simulation.play(self.scene.birds[0], shot, aftermath)
            bodies = simulation.bodies()
            scene = replace(self.scene, birds=self.scene.birds[1:], bodies=tuple(bodies.values()))
            return Position(
                scene, self.physics, self.has_key and 0 in bodies, self.points + simulation.points
            )

    def with_bird(self, bird: Bird) -> "Position":
        return replace(self, scene=replace(self.scene, birds=(bird,)))


def angles_to(scene: Scene, x: float, y: float, flight: Flight) -> list[float]:
    """The low and the high arc through a point; none if it is out of range."""
    is_above = heights(scene.pivot, _ANGLES, x, flight) > y
    return [float(angle) for angle in _ANGLES[np.flatnonzero(np.diff(is_above))]]


def guess(position: Position, chance: random.Random) -> Shot:
    """Mostly at or near a pig, TNT or a ball; sometimes anywhere."""
    scene, flight = position.scene, position.physics.flight
    weights = [_appeal(body, len(scene.bodies)) for body in scene.bodies]
    weights[0] *= 4 if position.has_key else 1
    target, bird = chance.choices(scene.bodies, weights)[0], scene.birds[0]
    angles = angles_to(scene, target.x, target.y + chance.gauss(0, 0.5), flight)
    if bird is Bird.YELLOW and not angles:
        return _boosted_to(scene, target, flight, chance)
    if bird is Bird.WHITE and chance.random() < 0.8:
        angles = angles_to(scene, target.x, target.y + chance.uniform(3, 14), flight)
    if not angles or chance.random() < 0.2:
        angles = [math.radians(chance.uniform(5, 75))]
    angle = angles[-1] if chance.random() < 0.35 else angles[0]
    share = chance.uniform(*_TAP_SHARES.get(bird, (0, 0)))
    return _tapped(scene, angle, target.x, share, flight)


def _boosted_to(scene: Scene, target: Body, flight: Flight, chance: random.Random) -> Shot:
    """Beyond the sling's range, the tap is part of the aim."""

    def miss(shot: Shot) -> float:
        path = path_of(scene.pivot, Bird.YELLOW, shot, flight)
        return float(np.hypot(*(path - (target.x, target.y)).T).min())

    share = chance.uniform(0.3, 0.7)
    return min(
        (_tapped(scene, angle, target.x, share, flight) for angle in np.arange(0.3, 0.9, 0.01).tolist()),
        key=miss,
    )


def _appeal(body: Body, bodies: int) -> float:
    if body.material in (Material.PIG, Material.TNT):
        return 1.0
    return 0.5 if body.shape is Shape.BALL else 3 / bodies


def sweep(position: Position, x: float) -> Iterator[Shot]:
    """A full pull at every degree, and a weaker one at every third; each with taps on the way to `x`."""
    scene = position.scene
    shares = _TAP_SHARES.get(scene.birds[0], (0,))
    for degrees in range(80):
        for share in shares:
            shot = _tapped(scene, math.radians(degrees), x, share, position.physics.flight)
            yield shot
        if degrees % 3 == 0:
            yield replace(shot, power=0.85)


def _tapped(scene: Scene, angle: float, x: float, share: float, flight: Flight) -> Shot:
    seconds = share * float(seconds_to(scene.pivot, angle, x, flight)) - flight.tap_delay
    return Shot(round(angle, 4), round(min(max(seconds, 0.0), 10.0), 3))

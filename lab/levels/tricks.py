"""Checks by simulation that a deceptive level has its trick. The first body is the key pig."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import shapely

from arena.level_files import Deception
from lab.levels.proving import AFTERMATH, progress
from planner.aim.fitted import FittedAim
from planner.shots.positions import Position
from world.constants import Physics
from world.flight import Shot, heights, seconds_to
from world.forecast import WorldModel
from world.geometry import outline, polygons
from world.noise import EXACT
from world.scene import Bird, Body, Scene
from world.tuning import shipped_physics

_AT_ONCE = 0.05
"""Seconds from the first contact within which a hit counts as direct."""
_TAP_SHARES = {Bird.YELLOW: (0.5, 0.95), Bird.BLUE: (0.55, 0.9), Bird.WHITE: (0.9, 1.0)}
"""Of the way to the target."""


def has_trick(scene: Scene, deception: Deception, physics: Physics) -> bool:
    key, *others = scene.bodies
    start, model = Position(scene, has_key=True), WorldModel(physics, noise=EXACT)
    can_die = partial(_key_can_die, model)
    bare = replace(start, scene=replace(scene, bodies=(key,)))
    match deception:
        case Deception.GREEDY:
            middle = float(np.mean([body.x for body in others]))
            richest = max(_grid_search(model, start, middle), key=lambda position: position.points)
            return richest.has_key and not can_die(richest) and not can_die(_spent(bare))
        case Deception.CLEARING:
            return can_die(_spent(bare), _AT_ONCE) and not can_die(start)
        case Deception.BOUNCE:
            return not can_die(bare, _AT_ONCE) and can_die(bare)
        case Deception.CHAIN:
            rock = (*scene.hills, *(tuple(map(tuple, outline(body).tolist())) for body in others))
            frozen = replace(bare, scene=replace(bare.scene, hills=rock))
            return not can_die(bare, _AT_ONCE) and not can_die(frozen)


def _spent(position: Position) -> Position:
    """Without its first bird."""
    return replace(position, scene=replace(position.scene, birds=position.scene.birds[1:]))


def _key_can_die(model: WorldModel, position: Position, aftermath: float = AFTERMATH) -> bool:
    """By one shot of any bird that is left."""
    scene = position.scene
    turns = (replace(position, scene=replace(scene, birds=(bird,))) for bird in dict.fromkeys(scene.birds))
    ends = (end for turn in turns for end in _grid_search(model, turn, scene.bodies[0].x, aftermath))
    return not all(end.has_key for end in ends)


def _grid_search(
    model: WorldModel, start: Position, x: float, aftermath: float = AFTERMATH
) -> Iterator[Position]:
    """After a full pull at every degree and a weaker one at every third, with taps on the way to `x`."""
    scene, flight, chance = start.scene, model.physics.flight, Random(0)
    for degrees in range(80):
        angle = math.radians(degrees)
        seconds = float(seconds_to(scene.pivot, angle, x, flight))
        taps = (share * seconds - flight.tap_delay for share in _TAP_SHARES.get(scene.birds[0], (0,)))
        shots = [Shot(angle, min(max(tap, 0.0), 10.0)) for tap in taps]
        if degrees % 3 == 0:
            shots.append(replace(shots[-1], power=0.85))
        yield from (start.after(shot, model, chance, aftermath) for shot in shots)


def progress_to_key(position: Position) -> float:
    """Also counts what still stands in the flattest way to the key."""
    if not position.has_key:
        return progress(position)
    return progress(position) - 2 * len(_in_the_way(position))


def _in_the_way(position: Position) -> list[Body]:
    scene, aim = position.scene, FittedAim(position.scene, shipped_physics().flight)
    key, *others = scene.bodies
    x = np.linspace(0, key.x, 30)
    for angle in aim.pulls_to(scene.camera.to_pixels((key.x, key.y)))[:1]:
        path = shapely.linestrings(x, heights(scene.pivot, angle, x, aim.flight))
        is_near = shapely.dwithin(polygons(map(outline, others)), path, 0.6)
        return [body for body, near in zip(others, is_near, strict=True) if near]
    return []

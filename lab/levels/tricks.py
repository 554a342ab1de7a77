"""Checks by simulation that a deceptive level has its trick. The first body is the key pig."""

from dataclasses import replace

import numpy as np
import shapely

from arena.level_files import Deception
from lab.levels.proving import progress
from lab.levels.trying import Position, angles_to, sweep
from world.constants import Physics
from world.flight import heights
from world.geometry import outline, polygons
from world.scene import Body, Scene

_AT_ONCE = 0.05
"""Seconds from the first contact within which a hit counts as direct."""


def has_trick(scene: Scene, deception: Deception, physics: Physics) -> bool:
    key, *others = scene.bodies
    start = Position(scene, physics, has_key=True)
    bare = replace(start, scene=replace(scene, bodies=(key,)))
    match deception:
        case Deception.GREEDY:
            richest = max(
                (start.after(shot) for shot in sweep(start, float(np.mean([body.x for body in others])))),
                key=lambda position: position.points,
            )
            return richest.has_key and not _key_can_die(richest) and not _key_can_die(_spent(bare))
        case Deception.CLEARING:
            return _key_can_die(_spent(bare), _AT_ONCE) and not _key_can_die(start)
        case Deception.BOUNCE:
            return not _key_can_die(bare, _AT_ONCE) and _key_can_die(bare)
        case Deception.CHAIN:
            rock = (*scene.hills, *(tuple(map(tuple, outline(body).tolist())) for body in others))
            frozen = replace(bare, scene=replace(bare.scene, hills=rock))
            return not _key_can_die(bare, _AT_ONCE) and not _key_can_die(frozen)


def _spent(position: Position) -> Position:
    """Without its first bird."""
    return replace(position, scene=replace(position.scene, birds=position.scene.birds[1:]))


def _key_can_die(position: Position, aftermath: float = 8.0) -> bool:
    """By one shot of any bird that is left."""
    turns = map(position.with_bird, dict.fromkeys(position.scene.birds))
    x = position.scene.bodies[0].x
    return any(not turn.after(shot, aftermath).has_key for turn in turns for shot in sweep(turn, x))


def progress_to_key(position: Position) -> float:
    """Also counts what still stands in the flattest way to the key."""
    if not position.has_key:
        return progress(position)
    return progress(position) - 2 * len(_in_the_way(position))


def _in_the_way(position: Position) -> list[Body]:
    scene, flight = position.scene, position.physics.flight
    key, *others = scene.bodies
    x = np.linspace(0, key.x, 30)
    for angle in angles_to(scene, key.x, key.y, flight)[:1]:
        path = shapely.linestrings(x, heights(scene.pivot, angle, x, flight))
        is_near = shapely.dwithin(polygons(map(outline, others)), path, 0.6)
        return [body for body, near in zip(others, is_near, strict=True) if near]
    return []

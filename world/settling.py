"""Brings a scene to rest, so that nothing moves until a bird moves it."""

import math
import time
from dataclasses import replace

from world.constants import Physics
from world.engines import STEP
from world.errors import InputError
from world.physics import Simulation
from world.scene import Body, Material, Scene
from world.tuning import shipped_physics, with_constants

_TRIAL_SECONDS = 3.0
_MOST_TRIALS = 20
_NUDGES = (0.1,) * 10
_CREEP = 0.1
"""Metres that a body at rest may still move in a trial."""


def stands(scene: Scene, physics: Physics | None = None) -> bool:
    """Whether all stays whole and in place once it is woken."""
    with Simulation(scene, physics, awake=True) as simulation:
        simulation.run(_TRIAL_SECONDS)
        return not simulation.points and _stayed(scene, simulation.bodies())


def settled(scene: Scene, cpu_seconds: float = math.inf) -> Scene:
    """Lets bodies fall and part without harm. Those that roll out of the world are left out."""
    deadline = time.thread_time() + cpu_seconds
    armour = {f"substances.{material}.defence": math.inf for material in Material}
    physics = with_constants(shipped_physics(), armour)
    scene = replace(scene, bodies=tuple(map(_rounded, scene.bodies)))
    # Each trial starts from a standstill, as the level will. Short ones first, so that gaps close gently.
    for seconds in (*_NUDGES, *[_TRIAL_SECONDS] * _MOST_TRIALS):
        with Simulation(scene, physics, awake=True) as simulation:
            for _ in range(round(seconds / STEP)):
                if time.thread_time() > deadline:
                    raise InputError(f"its bodies do not come to rest in {cpu_seconds:g} s of computing")
                simulation.step()
            bodies = simulation.bodies()
        has_stayed = seconds == _TRIAL_SECONDS and _stayed(scene, bodies)
        scene = replace(scene, bodies=tuple(map(_rounded, bodies.values())))
        if has_stayed and stands(scene):
            break
    return scene


def _stayed(scene: Scene, later: dict[int, Body]) -> bool:
    return all(
        index in later and math.dist((body.x, body.y), (later[index].x, later[index].y)) < _CREEP
        for index, body in enumerate(scene.bodies)
    )


def _rounded(body: Body) -> Body:
    x, y, angle, health = (round(number, 4) + 0.0 for number in (body.x, body.y, body.angle, body.health))
    return replace(body, x=x, y=y, angle=angle, health=health)

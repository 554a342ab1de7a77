"""The shot to take when there is no time, or no idea, for a better one."""

import math
from dataclasses import replace

from planner.aim.fitted import FittedAim
from planner.aim.official import Trajectories
from planner.aim.weak import weak_shots_at
from planner.ber.taps import tap_percent, tapped_shot
from world.flight import Shot, pulled
from world.scene import Bird, Material, Scene
from world.tuning import shipped_physics


def plain_shot(scene: Scene) -> Shot:
    """Straight at the nearest pig in range; with none, at the nearest body; with none, as far as it goes.

    A pig that hills hide from every full pull gets a weaker one, if that reaches it.
    """
    trajectories, flight, bird = Trajectories.of(scene), shipped_physics().flight, scene.bird or Bird.RED
    ahead = [body for body in scene.bodies if body.x > scene.pivot[0]]
    for body in sorted(ahead, key=lambda body: (body.material is not Material.PIG, body.x)):
        target = scene.camera.to_pixels((body.x, body.y))
        if body.material is Material.PIG and (weak := weak_shots_at(scene, body, flight)):
            aim, percent = FittedAim(scene, pulled(flight, weak[0].power)), tap_percent(bird, is_high=True)
            return replace(tapped_shot(aim, weak[0].angle, target[0], percent), power=weak[0].power)
        if pulls := trajectories.pulls_to(target):
            return tapped_shot(trajectories, pulls[0], target[0], tap_percent(bird, is_high=False))
    return Shot(math.pi / 4)

"""The shot to take when there is no time, or no idea, for a better one."""

import math

from planner.aim.official import Trajectories
from planner.ber.taps import tap_percent, tapped_shot
from world.flight import Shot
from world.scene import Bird, Material, Scene


def plain_shot(scene: Scene) -> Shot:
    """Straight at the nearest pig in range; with none, at the nearest body; with none, as far as it goes."""
    trajectories = Trajectories.of(scene)
    ahead = [body for body in scene.bodies if body.x > scene.pivot[0]]
    for body in sorted(ahead, key=lambda body: (body.material is not Material.PIG, body.x)):
        target = scene.camera.to_pixels((body.x, body.y))
        if pulls := trajectories.pulls_to(target):
            return tapped_shot(
                trajectories, pulls[0], target[0], tap_percent(scene.bird or Bird.RED, is_high=False)
            )
    return Shot(math.pi / 4)

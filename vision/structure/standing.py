"""Nudges bodies so that a scene stands still when it is simulated."""

from dataclasses import replace

from world.geometry import outline
from world.scene import Scene


def make_stand(scene: Scene) -> Scene:
    """Lifts bodies out of the ground."""
    lifted = (replace(body, y=body.y - min(0.0, float(outline(body)[:, 1].min()))) for body in scene.bodies)
    return replace(scene, bodies=tuple(lifted))

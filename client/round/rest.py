"""How things stand once there is nothing more to wait for."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from client.round.scoreboard import have_same_pigs
from protocol.messages import GameState
from vision.glance import Glance, pan_between
from vision.sight import Sight
from vision.sling import rough_scale
from world.camera import Camera, Picture
from world.scene import Bird, Scene

_SAME_PLACE = 0.4
"""Metres."""
_MISREAD_BODIES, _MISREAD_SHARE = 2, 0.1
"""Between two pictures, vision may split or fuse a few blocks."""


@dataclass(frozen=True, slots=True)
class Rest:
    state: GameState
    picture: Picture
    look: Glance
    sight: Sight
    running_score: int | None
    """When things first came to rest: before the game adds its bonus for unused birds."""
    is_ready: bool
    """Whether a bird on the sling and a pig were both seen."""
    problem: str | None
    """What is wrong with the view."""
    final_score: int | None
    """On the won page, if there was time to see the number stop."""

    @property
    def shows_pigs(self) -> bool:
        return bool(self.sight.scene and self.sight.scene.pigs)

    @property
    def scene_to_aim_in(self) -> Scene | None:
        """If no more could be read, it has only the sling."""
        sling = self.look.sling
        if self.state is not GameState.PLAYING:
            return None
        if self.sight.scene or sling is None:
            return self.sight.scene
        camera = Camera(rough_scale(sling), sling.x + sling.width // 2, self.look.ground_y)
        return Scene(camera, camera.box_to_metres(sling), (Bird.RED,), ())

    def crept_to(self, look: Glance) -> Self:
        """The same, with the sling where a later look has it."""
        scene, pan = self.sight.scene, pan_between(self.look, look) or 0
        if scene:
            scene = replace(scene, camera=replace(scene.camera, origin_x=scene.camera.origin_x + pan))
        return replace(self, look=look, sight=replace(self.sight, scene=scene))


def is_same_scene(one: Scene | None, other: Scene | None) -> bool:
    """Whether a shot that was chosen for one suits the other. Metres count from the sling in both."""
    if one is None or other is None:
        return one is other
    if one.bird is not other.bird or not have_same_pigs(one, other):
        return False
    old, new = (np.array([complex(it.x, it.y) for it in scene.bodies]) for scene in (one, other))
    is_near = np.abs(old[:, None] - new) < _SAME_PLACE
    moved = max((~is_near.any(axis=0)).sum(), (~is_near.any(axis=1)).sum())
    return bool(moved <= max(_MISREAD_BODIES, _MISREAD_SHARE * len(old)))

"""Shots of which there is no record but the screenshots before and after them."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from client.round.drag import drag_for
from lab.shots.ids import content_id, id_of
from lab.shots.recorded import RecordedShot
from lab.shots.seen import see_file
from vision.pictures import find_pictures
from vision.sight import Sight
from world.constants import Flight
from world.flight import Shot, misses, seconds_to
from world.scene import Bird, Scene

_ANGLES = np.radians(np.arange(-30, 80, 0.02))
_WORST_MISS = 0.15


def infer_shots(folder: Path, flight: Flight) -> Iterator[RecordedShot]:
    """From each two pictures in a row that are one bird apart, the second with that bird's trail."""
    sights = ((path, see_file(path)) for path in find_pictures([folder]))
    for (path, before), (next_path, after) in itertools.pairwise(sights):
        if before.scene and (shot := _shot_between(before.scene, after, flight)):
            scores = before.score, after.score
            if scores[0] is not None and scores[1] is not None and scores[1] >= scores[0]:
                shot_id, degrees = id_of(content_id(path) + content_id(next_path)), math.degrees(shot.angle)
                # The angle depends on the flight, so it may once have been rounded the other way.
                former_ids = tuple(f"{path.name} {degrees + it:.0f} {scores}" for it in (-0.5, 0, 0.5))
                drag, points = drag_for(shot, before.scene), scores[1] - scores[0]
                yield RecordedShot(path, drag, points, shot_id, after=next_path, former_ids=former_ids)


def _shot_between(scene: Scene, after: Sight, flight: Flight) -> Shot | None:
    if not (scene.bird and after.scene and after.trail and after.scene.birds == scene.birds[1:]):
        return None
    pivot, dots = after.scene.pivot, after.scene.camera.to_metres(after.trail)
    off = np.abs(misses(pivot, _ANGLES[:, None], dots, flight)).mean(axis=1)
    if off.min() > _WORST_MISS:
        return None
    angle = float(_ANGLES[off.argmin()])
    # A trail ends just before its tap. If it ended at a block, a tap then does nothing.
    tap = float(seconds_to(pivot, angle, dots[-1, 0], flight))
    return Shot(angle, 0 if scene.bird in (Bird.RED, Bird.BLACK) else tap)

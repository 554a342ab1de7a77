"""Films of one real shot, frame by frame: the bird's flight, and how far a simulation strays from them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.birds import birds_in
from vision.colour_classes import classify
from vision.pictures import find_pictures, load_picture
from vision.sight import see
from world.camera import SCREEN_WIDTH, Picture
from world.constants import Flight
from world.errors import InputError
from world.flight import Shot, coast, leave_sling, misses, seconds_to
from world.scene import Bird, Body, Point, Scene

_ANGLES = np.radians(np.arange(-10, 75, 0.02))
_BELOW_SCORES = 70
_BEYOND_SLING = 8.0
"""Metres, within which a bird may be one that hops onto the sling."""
_MOVED, _LOST = 0.3, 3.0
"""Metres: the least that is no misreading, and the most that a body's error counts."""


@dataclass(frozen=True, slots=True)
class Film:
    frames: Mapping[int, Path]
    scene: Scene
    """Before the hit, with the sling moved a little, so that `shot` passes where the bird was last seen."""
    shot: Shot
    last_free_frame: int
    last_free_time: float
    """Seconds from the release."""
    gap: float
    """Seconds between two frames, by the bird's progress."""

    @classmethod
    def read(cls, folder: Path, bird: Bird, flight: Flight, gap: float | None = None) -> Self:
        """It must begin with the bird in flight and untapped. If only one frame shows that, give `gap`."""
        frames = {int(path.stem): path for path in find_pictures([folder])}
        scene, places, dots = None, dict[int, Point](), list[Point]()
        for number, path in frames.items():
            sight = see(picture := load_picture(path))
            if sight.score or not sight.scene:
                break
            scene, dots = (
                scene or sight.scene,
                sight.scene.camera.to_metres(sight.trail or np.empty((0, 2))).tolist(),
            )
            if place := _flying(picture, sight.scene, bird):
                places[number] = place
        if scene is None or len(places) < (1 if gap else 2):
            raise InputError(f"{folder}: too few frames show the {bird} bird before it hits")
        (first, start), (last, end) = min(places.items()), max(places.items())
        off = misses(scene.pivot, _ANGLES[:, None], np.array([*dots, *places.values()]), flight)
        shot = Shot(_ANGLES[np.abs(off).mean(axis=1).argmin()])
        then, now = (float(seconds_to(scene.pivot, shot.angle, it[0], flight)) for it in (start, end))
        rise = end[1] - coast(leave_sling(scene.pivot, shot, flight), now).position.imag
        scene = replace(scene, birds=(bird,), sling=scene.sling._replace(top=scene.sling.top + rise))
        return cls(frames, scene, shot, last, now, gap or (now - then) / (last - first))

    def time_of(self, frame: int) -> float:
        return self.last_free_time + (frame - self.last_free_frame) * self.gap


def _flying(picture: Picture, scene: Scene, bird: Bird) -> Point | None:
    camera = scene.camera
    rows = slice(_BELOW_SCORES, int(camera.to_pixels((0, 2))[1]))
    columns = slice(int(camera.to_pixels((scene.pivot[0] + _BEYOND_SLING, 0))[0]), SCREEN_WIDTH)
    found = birds_in(picture, classify(picture), rows, columns, camera.pixels_per_metre)
    places = [tuple(camera.to_metres((it.x, it.y)).tolist()) for it in found if it.bird is bird]
    return min(places, default=None)


def errors_of_moved(start: Scene, real: Scene, simulated: Sequence[Body]) -> list[float]:
    """Metres from each body that has really moved to its match among the simulated ones of its kind."""
    errors = []
    for kind in {(it.material, it.form) for it in real.bodies}:
        before, seen, ours = (
            np.array([complex(it.x, it.y) for it in bodies if (it.material, it.form) == kind])
            for bodies in (start.bodies, real.bodies, simulated)
        )
        if len(before):  # any other is a misreading
            distances = np.minimum(abs(seen[:, None] - np.append(ours, [math.inf] * len(seen))), _LOST)
            matched = distances[linear_sum_assignment(distances)]
            errors += matched[abs(seen[:, None] - before).min(axis=1) > _MOVED].tolist()
    return errors

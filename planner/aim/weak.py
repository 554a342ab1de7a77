"""Weaker pulls, for what hills hide from every full one. A short drag has only whole pixels to end on."""

import cmath
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from planner.aim.fitted import STEEPEST_DEGREES, FittedAim
from planner.shots.obstacles import Places, hill_obstacles
from world.camera import Floats
from world.constants import FULL_PULL, GRAVITY, Flight
from world.flight import Shot, leave_sling, shot_from_release
from world.scene import Bird, Body, Scene

_WEAKEST, _STRONGEST = 0.25, 0.95
_ALONG = np.linspace(0, 1, 96)
_CLEARANCE = 0.3
"""Metres on each side of an arc, beyond the obstacles' own margin."""


def weak_shots_at(scene: Scene, target: Body, flight: Flight) -> list[Shot]:
    """Those that hit it past the hills, the squarest and hardest first; none if a full pull gets there."""
    if not scene.hills or target.x <= scene.pivot[0]:
        return []
    pulls = FittedAim(scene, flight).pulls_to(scene.camera.to_pixels((target.x, target.y)))
    if pulls and _is_clear(scene, target, _launches(scene, [*map(Shot, pulls)], flight)).any():
        return []
    shots, launches = _weak_pulls(replace(scene, birds=scene.birds[:1], bodies=(), hills=()), flight)
    places, velocities = _arcs(launches, target.x, _ALONG[-1:])
    off = (np.abs(places.imag - target.y) * np.cos(np.angle(velocities)))[:, 0] / (target.width / 2)
    hits = np.flatnonzero(off < 1)
    hits = hits[_is_clear(scene, target, launches[hits])]
    return [shots[it] for it in sorted(hits, key=lambda it: (off[it] > 0.5, -shots[it].power))]


def weak_pull_near(scene: Scene, shot: Shot, pixels: complex) -> Shot:
    """Let go about that far from where the shot is, or else the shot itself."""
    release = complex(*scene.pivot) - cmath.rect(shot.power * FULL_PULL, shot.angle)
    x, y = scene.camera.to_pixels((release.real, release.imag)).tolist()
    return _weak_pull(scene, round(x + pixels.real), round(y + pixels.imag)) or shot


def _weak_pull(scene: Scene, x: int, y: int) -> Shot | None:
    shot, steepest = shot_from_release(scene, (x, y)), STEEPEST_DEGREES[scene.bird or Bird.RED]
    is_usable = shot and _WEAKEST < shot.power < _STRONGEST and abs(math.degrees(shot.angle)) < steepest
    return shot if is_usable else None


@lru_cache(maxsize=16)
def _weak_pulls(scene: Scene, flight: Flight) -> tuple[list[Shot], Places]:
    (x, y), reach = FittedAim(scene, flight).reference, math.ceil(FULL_PULL * scene.camera.pixels_per_metre)
    pixels = itertools.product(range(x - reach, x), range(y - reach, y + reach))
    shots = [shot for pixel in pixels if (shot := _weak_pull(scene, *pixel))]
    return shots, _launches(scene, shots, flight)


def _launches(scene: Scene, shots: Sequence[Shot], flight: Flight) -> Places:
    """A row of position and velocity for each shot."""
    return np.array([leave_sling(scene.pivot, it, flight) for it in shots], np.complex128).reshape(-1, 2)


def _arcs(launches: Places, x: float, shares: Floats) -> tuple[Places, Places]:
    """Positions and velocities at those shares of the way to x."""
    start, velocity = launches[:, :1], launches[:, 1:]
    seconds = (x - start.real) / velocity.real * shares
    fall = -1j * GRAVITY * seconds
    return start + (velocity + fall / 2) * seconds, velocity + fall


def _is_clear(scene: Scene, target: Body, launches: Places) -> NDArray[np.bool_]:
    """Whether each flight gets from the sling to the target without meeting a hill."""
    places, velocities = _arcs(launches, target.x, _ALONG)
    has_arrived = np.abs(places - complex(target.x, target.y)) < target.width / 2 + 2 * _CLEARANCE
    on_the_way = (places.real > scene.pivot[0]) & ~np.logical_or.accumulate(has_arrived, axis=1)
    aside, hills = 1j * _CLEARANCE * velocities / np.abs(velocities), hill_obstacles(scene.hills)
    return np.asarray(~((hills.hit(places + aside) | hills.hit(places - aside)) & on_the_way).any(axis=1))

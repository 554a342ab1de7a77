"""Shots worth simulating: at every pig, at any block, and at all other angles and taps."""

import cmath
import itertools
import math
from collections.abc import Iterator
from random import Random

import numpy as np

from planner.aim.fitted import STEEPEST_DEGREES, FittedAim
from planner.aim.weak import weak_pull_near, weak_shots_at
from planner.shots.obstacles import Obstacles, Places
from world.constants import GRAVITY, Flight
from world.flight import Motion, Shot, after_tap, coast, leave_sling, pulled, seconds_to
from world.geometry import outline
from world.scene import Bird, Body, Material, Scene

_TIMES = np.arange(1, 270) * 0.02
_LOWEST = math.radians(-25)
_UNAIMED_SHARE = 0.5
_AIMS_AT_ONCE = 32
_BOUNCE = 9.0
"""Metres before the first body in which a landing may still lead to it."""
_OVERSHOOT = 4.0
_MOST_MISSES = 6
"""In a row, after which one is offered all the same."""
_NEAR_ANGLE, _NEAR_TAP = math.radians(0.6), 0.08
_NEAR_PIXELS = 1.0
_WEAK_SHARE = 0.3


class ShotSampler:
    """For the bird on the sling. Weaker pulls are less sure, so they go only where no full one does."""

    def __init__(self, scene: Scene, flight: Flight) -> None:
        self._scene, self._flight, self._bird = scene, flight, scene.birds[0]
        self._obstacles = Obstacles([*map(outline, scene.bodies), *map(np.array, scene.hills)])
        self._left, self._right = min(it.x for it in scene.bodies), max(it.x for it in scene.bodies)
        self._steepest = math.radians(STEEPEST_DEGREES[self._bird])

    def shots(self, chance: Random) -> Iterator[Shot]:
        """Without end, the likeliest first."""
        targets = [*self._scene.pigs, *self._scene.tnt]
        weak = [shots for it in targets if (shots := weak_shots_at(self._scene, it, self._flight))]
        for best, *_ in weak:
            yield self.tapped(best.angle, chance, best.power)
        for angle in self._angles_at(targets, chance, scatter=0):
            yield self.tapped(angle, chance)
        misses = 0
        for aimed in self._aimed_angles(chance):
            if weak and chance.random() < _WEAK_SHARE * len(weak) / len(targets):
                shot = chance.choice(chance.choice(weak))
                yield self.tapped(shot.angle, chance, shot.power)
            is_aimed = aimed is not None and chance.random() > _UNAIMED_SHARE
            angle = aimed if aimed and is_aimed else chance.uniform(_LOWEST, self._steepest)
            shot = self.tapped(angle, chance)
            misses += 1
            if misses > _MOST_MISSES or self._may_matter(shot):
                misses = 0
                yield shot

    def near(self, shot: Shot, chance: Random) -> Shot:
        scale = chance.choice((0.4, 1, 2.5))
        if shot.power == 1:
            angle, power = min(self._steepest, chance.gauss(shot.angle, scale * _NEAR_ANGLE)), 1.0
        else:
            step = complex(chance.gauss(0, _NEAR_PIXELS), chance.gauss(0, _NEAR_PIXELS))
            moved = weak_pull_near(self._scene, shot, step)
            angle, power = moved.angle, moved.power
        if self._bird is Bird.BLACK and chance.random() < 0.3:
            return self.tapped(angle, chance, power)
        tap = shot.tap * shot.power * math.cos(shot.angle) / (power * math.cos(angle))  # over the same spot
        return _rounded(angle, tap and abs(chance.gauss(tap, scale * _NEAR_TAP)), power)

    def tapped(self, angle: float, chance: Random, power: float = 1.0) -> Shot:
        """With a tap at one of the moments that suit the bird."""
        if self._bird is Bird.RED:
            return _rounded(angle, 0, power)
        flight = pulled(self._flight, power)
        contact, _ = self._first_contact(leave_sling(self._scene.pivot, Shot(angle), flight))
        match self._bird:
            case Bird.YELLOW:
                moment = contact * chance.triangular(0.15, 0.97, 0.92)
            case Bird.BLUE:
                moment = contact * chance.triangular(0.4, 0.96, 0.85)
            case Bird.BLACK:
                moment = contact + chance.triangular(-0.05, 1.2, 0.1) if chance.random() < 0.5 else 0
            case Bird.WHITE:
                below = chance.choice(chance.choice((self._scene.pigs, self._scene.bodies)))
                drop = seconds_to(self._scene.pivot, angle, chance.gauss(below.x, 1), flight)
                moment = min(float(drop), contact - chance.uniform(0.08, 0.2)) * (chance.random() < 0.95)
        return _rounded(angle, max(0, moment - flight.tap_delay), power)

    def _aimed_angles(self, chance: Random) -> Iterator[float | None]:
        """None stands for a target that is out of range."""
        bodies = self._scene.bodies
        appeal = [1 if it.material in (Material.PIG, Material.TNT) else 4 / len(bodies) for it in bodies]
        while True:
            angles = self._angles_at(chance.choices(bodies, appeal, k=_AIMS_AT_ONCE), chance, scatter=0.7)
            chance.shuffle(angles)
            yield from itertools.chain(angles, [None])

    def _angles_at(self, targets: list[Body], chance: Random, scatter: float) -> list[float]:
        """The low arcs, and then the high ones."""
        points = [(chance.gauss(it.x, scatter), chance.gauss(it.y, scatter)) for it in targets]
        angles = FittedAim(self._scene, self._flight).aim(self._scene.camera.to_pixels(points)).T
        return list(angles[~np.isnan(angles)].tolist())

    def _may_matter(self, shot: Shot) -> bool:
        motion = leave_sling(self._scene.pivot, shot, self._flight)
        if shot.tap and self._bird in (Bird.YELLOW, Bird.WHITE):
            motion = coast(motion, shot.tap + self._flight.tap_delay)
            if self._bird is Bird.WHITE:
                return self._left - _OVERSHOOT < motion.position.real < self._right + _OVERSHOOT
            (motion,) = after_tap(self._bird, motion, self._flight)
        _, place = self._first_contact(motion)
        bounce = _BOUNCE * (2 if abs(cmath.phase(motion.velocity)) < math.pi / 4 else 1)
        return self._left - bounce < place.real < self._right + _OVERSHOOT

    def _first_contact(self, motion: Motion) -> tuple[float, complex]:
        path: Places = motion.position + (motion.velocity - 0.5j * GRAVITY * _TIMES) * _TIMES
        has_hit = (self._obstacles.hit(path) | (path.imag < 0.3)) & (path.real > self._scene.pivot[0])
        step = has_hit.argmax() if has_hit.any() else -1
        return float(_TIMES[step]), complex(path[step])


def _rounded(angle: float, tap: float, power: float) -> Shot:
    """To what the protocol can send, so that equal shots are pooled."""
    return Shot(round(angle, 3), round(tap, 2), round(power, 3))

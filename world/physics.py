"""A level in motion: blows, damage, points, blasts and the birds' abilities."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from world import constants
from world.camera import SCREEN_WIDTH, Floats
from world.catalogue import full_strength
from world.constants import Blast, Breed, Physics
from world.engine import FIXED, STEP, Engine
from world.flight import Shot, leave_sling, white_recoil, yellow_boost
from world.geometry import convex_parts, own_outline
from world.scene import Bird, Body, FlyingBird, Material, Outline, Scene, Shape

_STILL_SPEED = 0.3
_STILL_SECONDS = 0.5
_CHECK_EVERY = 15
"""Steps between the checks that need not be exact: stillness, spent birds and the world's edge."""
_SAME_CONTACT_SECONDS = 0.2
_SPENT_AFTER = 6.0
"""Seconds after its first contact at which a bird vanishes, if it has not stopped before."""
_BEYOND_SCREEN = 10.0
_GAP = 0.2
_HOLLOW = (Shape.HOLLOW_RECTANGLE, Shape.HOLLOW_TRIANGLE)


@dataclass(slots=True)
class _Piece:
    index: int
    body: Body
    strength: float


@dataclass(slots=True)
class _Missile:
    bird: Bird
    breed: Breed
    is_egg: bool = False
    can_tap: bool = False
    first_contact: float | None = None


class Simulation:
    """Use it in a `with` block. As in the game, bodies sleep until disturbed unless `awake` is set."""

    def __init__(self, scene: Scene, physics: Physics | None = None, awake: bool = False) -> None:
        self.physics = physics or Physics()
        self._pivot = scene.pivot
        self._engine = Engine(self.physics.gravity)
        self._pieces: dict[int, _Piece] = {}
        self._missiles: dict[int, _Missile] = {}
        self._last_hits: dict[tuple[int, int], float] = {}
        self._blasts: list[tuple[complex, Blast]] = []
        self._steps = 0
        self._last_motion = 0.0 if awake else -math.inf
        self.points = 0
        left, right = scene.camera.to_metres([(0, 0), (SCREEN_WIDTH, 0)])[:, 0].tolist()
        self._left, self._right = left - _BEYOND_SCREEN, right + _BEYOND_SCREEN
        self._build(scene)
        if not awake:
            self._engine.put_all_to_sleep()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    @property
    def time(self) -> float:
        return self._steps * STEP

    @property
    def is_still(self) -> bool:
        return not self._missiles and self.time - self._last_motion >= _STILL_SECONDS

    @property
    def has_landed(self) -> bool:
        """Whether every bird has met something or left."""
        return all(missile.first_contact is not None for missile in self._missiles.values())

    @property
    def pigs_left(self) -> int:
        return sum(piece.body.material is Material.PIG for piece in self._pieces.values())

    def bodies(self) -> dict[int, Body]:
        """The survivors as they lie now, by their place in the first scene's `bodies`."""
        survivors = {}
        for number, piece in self._pieces.items():
            at, angle = self._engine.position(number), self._engine.angle(number)
            health = piece.strength / full_strength(piece.body)
            survivors[piece.index] = replace(piece.body, x=at.real, y=at.imag, angle=angle, health=health)
        return survivors

    def flying(self) -> list[FlyingBird]:
        places = ((self._engine.position(number), missile) for number, missile in self._missiles.items())
        return [FlyingBird(missile.bird, at.real, at.imag, missile.is_egg) for at, missile in places]

    def free_flight(self) -> complex | None:
        """Where the last bird is, if it has been neither tapped nor stopped."""
        for number, missile in self._missiles.items():
            if missile.can_tap and missile.first_contact is None:
                return self._engine.position(number)
        return None

    def launch(self, bird: Bird, shot: Shot) -> None:
        """Releases a bird. The tap is the caller's to give; `play` does both."""
        for missile in self._missiles.values():
            missile.can_tap = False
        missile = _Missile(bird, self.physics.breeds[bird], can_tap=True)
        self._add_missile(missile, *leave_sling(self._pivot, shot, self.physics))

    def tap(self) -> None:
        for number, missile in list(self._missiles.items()):
            if missile.can_tap and missile.bird is not Bird.RED:
                missile.can_tap = False
                self._use_ability(number, missile)

    def play(self, bird: Bird, shot: Shot, longest: float = 20.0) -> None:
        """A whole shot, until all is still."""
        end = self.time + longest
        self.launch(bird, shot)
        if shot.tap:
            self.run(shot.tap)
            self.tap()
        while not self.is_still and self.time < end:
            self.step()

    def run(self, seconds: float) -> None:
        for _ in range(round(seconds / STEP)):
            self.step()

    def step(self) -> None:
        self._steps += 1
        for pair in self._engine.step():
            if self.time - self._last_hits.get(pair, -math.inf) > _SAME_CONTACT_SECONDS:
                self._collide(*pair)
            self._last_hits[pair] = self.time
        if self._steps % _CHECK_EVERY == 0:
            self._tidy()
        while self._blasts:
            self._explode(*self._blasts.pop())

    def _build(self, scene: Scene) -> None:
        left, right = self._left - _BEYOND_SCREEN, self._right + _BEYOND_SCREEN
        ground = np.array([(left, -20), (right, -20), (right, 0), (left, 0)])
        self._engine.add_fixed(
            [ground, *(part for hill in scene.hills for part in _parts(hill))], constants.GROUND
        )
        for index, body in enumerate(scene.bodies):
            substance = self.physics.substances[body.material]
            matter: float | list[Floats]
            if body.shape is Shape.BALL:
                matter = body.width / 2
                substance = replace(
                    substance, angular_damping=substance.angular_damping or self.physics.ball_damping
                )
            else:
                matter = _parts(tuple(map(tuple, own_outline(body).tolist())), body.shape in _HOLLOW)
            if matter:
                number = self._engine.add(complex(body.x, body.y), body.angle, matter, substance)
                self._pieces[number] = _Piece(index, body, body.health * full_strength(body))

    def _add_missile(self, missile: _Missile, position: complex, velocity: complex) -> None:
        number = self._engine.add(position, 0, missile.breed.radius, missile.breed.substance, missile=True)
        self._engine.set_velocity(number, velocity)
        self._missiles[number] = missile

    def _use_ability(self, number: int, missile: _Missile) -> None:
        position, velocity = self._engine.position(number), self._engine.velocity(number)
        match missile.bird:
            case Bird.YELLOW:
                self._engine.set_velocity(number, yellow_boost(velocity))
            case Bird.BLUE:
                for turn in (-self.physics.blue_spread, self.physics.blue_spread):
                    self._add_missile(replace(missile), position, velocity * cmath.rect(1, turn))
            case Bird.WHITE:
                egg = _Missile(Bird.WHITE, constants.EGG, is_egg=True)
                self._add_missile(egg, position, -1j * self.physics.egg_speed)
                self._engine.set_velocity(number, white_recoil(velocity))
            case Bird.BLACK:
                self._detonate(number, self.physics.black_blast)

    def _collide(self, first: int, second: int) -> None:
        # Missiles are added last and never hit each other, so only `second` can be one.
        if first != FIXED and first not in self._pieces:
            return  # it broke earlier in this step
        if second in self._missiles:
            self._strike(second, first)
        elif second in self._pieces:
            force = self.physics.blow * abs(self._momentum(first) - self._momentum(second))
            self._hurt(first, force)
            self._hurt(second, force)

    def _momentum(self, number: int) -> complex:
        return 0 if number == FIXED else self._engine.mass(number) * self._engine.velocity_before_step(number)

    def _strike(self, number: int, victim: int) -> None:
        missile = self._missiles[number]
        if missile.first_contact is None:
            missile.first_contact = self.time
            missile.can_tap &= missile.bird is Bird.BLACK
        if piece := self._pieces.get(victim):
            material, strength = piece.body.material, piece.strength
            force = self.physics.blow * abs(self._momentum(number)) * missile.breed.damage.get(material, 1)
            self._hurt(victim, force)
            if victim not in self._pieces:
                kept = min(1, missile.breed.follow_through.get(material, 1) * (force - strength) / force)
                self._engine.set_velocity(number, kept * self._engine.velocity_before_step(number))
        if missile.is_egg:
            self._detonate(number, self.physics.egg_blast)

    def _hurt(self, number: int, force: float) -> None:
        piece = self._pieces.get(number)
        if piece is None:
            return
        damage = min(piece.strength, force - self.physics.substances[piece.body.material].defence)
        if damage > 0:
            piece.strength -= damage
            self.points += constants.POINTS_PER_DAMAGE * round(damage)
            if piece.strength <= 0:
                self._destroy(number)

    def _destroy(self, number: int) -> None:
        material = self._pieces.pop(number).body.material
        self.points += constants.POINTS_PER_PIG if material is Material.PIG else constants.POINTS_PER_BLOCK
        if material is Material.TNT:
            self._blasts.append((self._engine.position(number), self.physics.tnt_blast))
        self._remove(number)

    def _detonate(self, number: int, blast: Blast) -> None:
        self._blasts.append((self._engine.position(number), blast))
        self._remove(number)

    def _remove(self, number: int) -> None:
        self._missiles.pop(number, None)
        self._engine.wake_near(number, _GAP)
        self._engine.remove(number)
        self._last_motion = self.time

    def _explode(self, centre: complex, blast: Blast) -> None:
        for number, distance in self._engine.within(centre, blast.push_radius):
            if number in self._pieces:
                away = cmath.phase(self._engine.position(number) - centre)
                self._engine.push(number, cmath.rect(blast.push * (1 - distance / blast.push_radius), away))
                self._hurt(number, blast.damage * (1 - distance / blast.damage_radius))

    def _tidy(self) -> None:
        if self._engine.top_speed() > _STILL_SPEED:
            self._last_motion = self.time
        for number in [number for number in self._pieces if self._has_left(number)]:
            self._destroy(number)
        for number, missile in list(self._missiles.items()):
            is_slow = abs(self._engine.velocity(number)) < _STILL_SPEED
            if missile.first_contact is None and is_slow:
                missile.first_contact = self.time  # it landed too gently for a hit
            age = -1.0 if missile.first_contact is None else self.time - missile.first_contact
            if missile.bird is Bird.BLACK and age >= self.physics.black_fuse:
                self._detonate(number, self.physics.black_blast)
            elif self._has_left(number) or age > _SPENT_AFTER or (age > self.physics.black_fuse and is_slow):
                self._remove(number)

    def _has_left(self, number: int) -> bool:
        position = self._engine.position(number)
        return not self._left < position.real < self._right or position.imag < -_BEYOND_SCREEN


@lru_cache(maxsize=1024)
def _parts(corners: Outline, hollow: bool = False) -> list[Floats]:
    return convex_parts(np.array(corners), hollow)

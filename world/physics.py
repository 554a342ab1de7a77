"""A level in motion: blows, damage, points, blasts and the birds' abilities."""

import cmath
import math
from dataclasses import dataclass, replace
from typing import Self

from world import constants
from world.constants import GRAVITY, Blast, Breed, Physics
from world.engine import FIXED, STEP, SUB_STEP, Engine, solid
from world.flight import Motion, Shot, after_tap, leave_sling
from world.layout import Layout
from world.scene import Bird, Body, FlyingBird, Material, Scene, Shape
from world.tuning import shipped_physics

_STILL_SPEED = 0.3
_STILL_SECONDS = 0.5
_CALM_BODY_SPEED, _CALM_BIRD_SPEED = 0.5, 2.0
_CHECK_EVERY = 8
"""Steps between the checks that need not be exact: stillness, spent birds and the world's edge."""
_SPENT_AFTER = 6.0
"""Seconds after its first contact at which a bird vanishes, if it has not stopped before."""
_LONGEST_FLIGHT = round(8 / STEP)
_GAP = 0.2
_DEEPEST_DIVE = 0.2


@dataclass(slots=True)
class _Piece:
    index: int
    body: Body
    full_strength: float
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

    def __init__(self, level: Scene | Layout, physics: Physics | None = None, awake: bool = False) -> None:
        self.physics = physics or shipped_physics()
        self.points = 0
        self._layout = level if isinstance(level, Layout) else Layout(level)
        self._engine = Engine()
        self._pieces: dict[int, _Piece] = {}
        self._missiles: dict[int, _Missile] = {}
        self._blasts: list[tuple[complex, Blast]] = []
        self._least_defence = min(substance.defence for substance in self.physics.substances.values())
        self._speed_kept: dict[int, float] = {}
        """The share, for each bird that broke something in this step."""
        self._steps = 0
        self._last_motion = 0.0 if awake else -math.inf
        self._build()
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
            health = piece.strength / piece.full_strength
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
        position, velocity = leave_sling(self._layout.scene.pivot, shot, self.physics.flight)
        # The engine's steps drop a body a little more than a parabola does.
        self._add_missile(missile, position, velocity + 0.5j * GRAVITY * SUB_STEP)

    def tap(self) -> None:
        for number, missile in list(self._missiles.items()):
            if missile.can_tap and missile.bird is not Bird.RED:
                missile.can_tap = False
                self._use_ability(number, missile)

    def play(self, bird: Bird, shot: Shot, aftermath: float = 15.0, hasty: bool = False) -> None:
        """A whole shot, until all is still or for `aftermath` seconds from the first contact.

        A hasty one stops as soon as all is slow, which misses about 3% of the points.
        """
        self.launch(bird, shot)
        if shot.tap:
            self._fly(round((shot.tap + self.physics.flight.tap_delay) / STEP))
            self.tap()
        self._fly(_LONGEST_FLIGHT, until_contact=True)
        end = self.time + aftermath
        while not self.is_still and self.time < end:
            self.run(_CHECK_EVERY * STEP)
            if hasty and self._is_calm:
                break

    @property
    def _is_calm(self) -> bool:
        if any(missile.is_egg or missile.bird is Bird.BLACK for missile in self._missiles.values()):
            return False
        moving = self._engine.faster_than(_CALM_BODY_SPEED)
        return all(
            it in self._missiles and abs(self._engine.velocity(it)) < _CALM_BIRD_SPEED for it in moving
        )

    def _fly(self, steps: int, until_contact: bool = False) -> None:
        end = self._steps + steps
        if self._last_motion == -math.inf and not self._has_hit and steps > 0:
            free = min(
                self._layout.free_steps(*self._motion(number), missile.breed.radius, steps)
                for number, missile in self._missiles.items()
            )
            for number in self._missiles:
                self._engine.glide(number, free)
            self._steps += free
        while self._steps < end and not (until_contact and self._has_hit):
            self.step()

    @property
    def _has_hit(self) -> bool:
        return not self._missiles or any(it.first_contact is not None for it in self._missiles.values())

    def run(self, seconds: float) -> None:
        for _ in range(round(seconds / STEP)):
            self.step()

    def step(self) -> None:
        self._steps += 1
        parts = self._parts_of_step()
        for _ in range(parts):
            for pair in self._engine.step(parts):
                self._collide(*pair)
            if self._speed_kept:
                self._break_through()
        if self._steps % _CHECK_EVERY == 0:
            self._tidy()
        while self._blasts:
            self._explode(*self._blasts.pop())

    def _parts_of_step(self) -> int:
        """A bird that got past the middle of a plank in one step would come out behind it, unharmed."""
        parts = 1
        for number, missile in self._missiles.items():
            travel = abs(self._engine.velocity(number)) * STEP
            parts = max(parts, math.ceil(travel / (missile.breed.radius + _DEEPEST_DIVE)))
        return parts

    def _break_through(self) -> None:
        self._engine.undo_step_of_impacts()  # what breaks passes nothing on
        for number, kept in self._speed_kept.items():
            if number in self._missiles:
                self._engine.set_velocity(number, kept * self._engine.velocity_before_step(number))
        self._speed_kept.clear()

    def _build(self) -> None:
        layout, physics = self._layout, self.physics
        self._engine.add_fixed(layout.fixed, physics.ground)
        for index, (body, matter, strength) in enumerate(
            zip(layout.scene.bodies, layout.matter, layout.strengths, strict=True)
        ):
            substance = physics.substances[body.material]
            if body.shape is Shape.BALL and not substance.angular_damping:
                substance = replace(substance, angular_damping=physics.ball_damping)
            if matter:
                number = self._engine.add(complex(body.x, body.y), body.angle, matter, substance)
                self._pieces[number] = _Piece(index, body, strength, body.health * strength)
        holders = {0: FIXED}
        for number, piece in self._pieces.items():
            for weld in piece.body.welds:
                if (holder := holders.setdefault(weld, number)) != number:
                    self._engine.weld(holder, number)

    def _add_missile(self, missile: _Missile, position: complex, velocity: complex) -> None:
        number = self._engine.add(
            position, 0, solid(missile.breed.radius), missile.breed.substance, missile=True
        )
        self._engine.set_velocity(number, velocity)
        self._missiles[number] = missile

    def _use_ability(self, number: int, missile: _Missile) -> None:
        if missile.bird is Bird.BLACK:
            self._detonate(number, self.physics.black_blast)
            return
        own, *others = after_tap(missile.bird, self._motion(number), self.physics.flight)
        self._engine.set_velocity(number, own.velocity)
        for other in others:
            self._add_missile(replace(missile), *other)
        if missile.bird is Bird.WHITE:
            egg = _Missile(Bird.WHITE, constants.EGG, is_egg=True)
            self._add_missile(egg, own.position, -1j * self.physics.egg_speed)

    def _motion(self, number: int) -> Motion:
        return Motion(self._engine.position(number), self._engine.velocity(number))

    def _collide(self, first: int, second: int) -> None:
        # Missiles are added last and never hit each other, so only `second` can be one.
        if first != FIXED and first not in self._pieces:
            return  # it broke earlier in this step
        if second in self._missiles:
            self._strike(second, first)
        elif second in self._pieces:
            momentum = self._engine.momentum_before_step
            force = self.physics.body_blow * abs(momentum(first) - momentum(second))
            if force > self._least_defence:
                self._hurt(first, force)
                self._hurt(second, force)

    def _strike(self, number: int, victim: int) -> None:
        missile = self._missiles[number]
        if missile.first_contact is None:
            missile.first_contact = self.time
            missile.can_tap &= missile.bird is Bird.BLACK
        if piece := self._pieces.get(victim):
            material = piece.body.material
            strength = piece.strength * self.physics.substances[material].toughness
            momentum = abs(self._engine.momentum_before_step(number))
            force = self.physics.bird_blow * momentum * missile.breed.damage[material]
            self._hurt(victim, force)
            if victim not in self._pieces:
                kept = min(1, missile.breed.follow_through[material] * (force - strength) / force)
                self._speed_kept[number] = min(kept, self._speed_kept.get(number, 1))
        if missile.is_egg:
            self._detonate(number, self.physics.egg_blast)

    def _hurt(self, number: int, force: float) -> None:
        piece = self._pieces.get(number)
        if piece is None:
            return
        substance = self.physics.substances[piece.body.material]
        damage = min(piece.strength, (force - substance.defence) / substance.toughness)
        if damage > 0:
            piece.strength -= damage
            worth = 1 if piece.body.material is Material.PIG else self.physics.damage_worth
            self.points += constants.POINTS_PER_DAMAGE * round(damage * worth)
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
        moving = self._engine.faster_than(_STILL_SPEED)
        for number in moving:
            if number in self._pieces:
                self._last_motion = self.time
                if self._has_left(number):
                    self._destroy(number)
        for number, missile in list(self._missiles.items()):
            if missile.first_contact is None and number not in moving:
                missile.first_contact = self.time  # it landed too gently for a hit
            age = -1.0 if missile.first_contact is None else self.time - missile.first_contact
            is_due = age >= self.physics.black_fuse
            if is_due and missile.bird is Bird.BLACK:
                self._detonate(number, self.physics.black_blast)
            elif (is_due and number not in moving) or age > _SPENT_AFTER or self._has_left(number):
                self._remove(number)

    def _has_left(self, number: int) -> bool:
        position = self._engine.position(number)
        return not self._layout.left < position.real < self._layout.right or position.imag < -1

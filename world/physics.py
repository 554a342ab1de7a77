"""A level in motion: blows, damage, points, blasts and the birds' abilities."""

import cmath
import math
from dataclasses import dataclass, replace
from typing import Self

from world import constants
from world.constants import GRAVITY, Blast, Breed, Physics
from world.engines import FIXED, MISSILES, PARTS, STEP, SUB_STEPS, Hit, engine_of
from world.flight import Motion, Shot, after_tap, leave_sling
from world.layout import Layout
from world.scene import Bird, Body, FlyingBird, Material, Scene, Shape
from world.tuning import shipped_physics

_STILL_SPEED = 0.3
_STILL_SECONDS = 0.5
_CALM_BODY_SPEED, _CALM_BIRD_SPEED = 0.3, 1.5
_CHECK_EVERY = 8
"""Steps between the checks that need not be exact: stillness, spent birds and the world's edge."""
_SPENT_AFTER = 6.0
"""Seconds after its first contact at which a bird vanishes, if it has not stopped before."""
_LONGEST_FLIGHT = round(8 / STEP)
_FAST_BIRD, _LOOK_AHEAD = 9.0, 2
"""Metres a second above which a bird needs short steps, and the steps between two looks at that."""
_NEAREST_TO_BLAST = 0.5


@dataclass(slots=True)
class _Piece:
    body: Body
    mass: float
    full_strength: float
    strength: float


@dataclass(slots=True)
class _Missile:
    bird: Bird
    breed: Breed
    mass: float = 0.0
    is_egg: bool = False
    can_tap: bool = False
    first_contact: float | None = None


class Simulation:
    """Use it in a `with` block. As in the game, bodies sleep until disturbed unless `awake` is set."""

    def __init__(self, level: Scene | Layout, physics: Physics | None = None, awake: bool = False) -> None:
        self.physics = physics or shipped_physics()
        self.points = 0
        self._layout = level if isinstance(level, Layout) else Layout(level)
        self._engine = engine_of(self.physics.engine)()
        self._pieces: dict[int, _Piece] = {}
        """By their places in the scene's `bodies`, counted from 1."""
        self._last_number = len(self._layout.scene.bodies)
        self._missiles: dict[int, _Missile] = {}
        self._blasts: list[tuple[complex, Blast]] = []
        self._least_defence = min(substance.defence for substance in self.physics.substances.values())
        self._has_fast_bird = False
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
            survivors[number - 1] = replace(piece.body, x=at.real, y=at.imag, angle=angle, health=health)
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
        self._add_missile(missile, position, velocity + 0.5j * GRAVITY * STEP / SUB_STEPS)

    def tap(self) -> None:
        for number, missile in list(self._missiles.items()):
            if missile.can_tap and missile.bird is not Bird.RED:
                missile.can_tap = False
                self._use_ability(number, missile)

    def play(self, bird: Bird, shot: Shot, aftermath: float = 15.0, hasty: bool = False) -> None:
        """A whole shot, until all is still or for `aftermath` seconds from the first contact.

        A hasty one stops as soon as all is slow, and so misses the few points that come late.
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
                self._glide(number, free * STEP)
            self._steps += free
        while self._steps < end and not (until_contact and self._has_hit):
            self.step()

    def _glide(self, number: int, seconds: float) -> None:
        """Moves a bird to where the engine's steps through empty air would take it."""
        position, velocity = self._motion(number)
        position += (velocity - 0.5j * GRAVITY * (seconds + STEP / SUB_STEPS)) * seconds
        self._engine.set_position(number, position)
        self._engine.set_velocity(number, velocity - 1j * GRAVITY * seconds)

    @property
    def _has_hit(self) -> bool:
        return not self._missiles or any(it.first_contact is not None for it in self._missiles.values())

    def run(self, seconds: float) -> None:
        for _ in range(round(seconds / STEP)):
            self.step()

    def step(self) -> None:
        self._steps += 1
        if self._steps % _LOOK_AHEAD == 0:
            self._has_fast_bird = not self._has_hit or any(map(self._may_strike_hard, self._missiles))
        parts = PARTS if self._has_fast_bird else 1
        for _ in range(parts):
            for hit in self._engine.step(parts):
                self._collide(hit)
        if self._steps % _CHECK_EVERY == 0:
            self._tidy()
        while self._blasts:
            self._explode(*self._blasts.pop())

    def _may_strike_hard(self, number: int) -> bool:
        position, velocity = self._motion(number)
        ahead = position + velocity * _LOOK_AHEAD * STEP
        return abs(velocity) > _FAST_BIRD and any(map(self._layout.is_among_things, (position, ahead)))

    def _build(self) -> None:
        layout, physics = self._layout, self.physics
        fixed, matters = layout.matter(physics.engine)
        self._engine.add_fixed(fixed, physics.ground)
        for number, (body, matter, strength) in enumerate(
            zip(layout.scene.bodies, matters, layout.strengths, strict=True), 1
        ):
            substance = physics.substances[body.material]
            if body.shape is Shape.BALL and substance.angular_damping < physics.ball_damping:
                substance = replace(substance, angular_damping=physics.ball_damping)
            if matter:
                mass = self._engine.add(number, complex(body.x, body.y), body.angle, matter, substance)
                self._pieces[number] = _Piece(body, mass, strength, body.health * strength)
        holders = {0: FIXED}
        for number, piece in self._pieces.items():
            for weld in piece.body.welds:
                if (holder := holders.setdefault(weld, number)) != number:
                    self._engine.weld(holder, number)

    def _add_missile(self, missile: _Missile, position: complex, velocity: complex) -> None:
        number = self._last_number = self._last_number + 1
        matter = self._engine.matter(missile.breed.radius)
        missile.mass = self._engine.add(number, position, 0, matter, missile.breed.substance, MISSILES)
        self._engine.set_velocity(number, velocity)
        self._missiles[number], self._has_fast_bird = missile, True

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

    def _collide(self, hit: Hit) -> None:
        # Missiles are added last and never hit each other, so only `second` can be one.
        first, second, first_velocity, second_velocity = hit
        one, other = self._pieces.get(first), self._pieces.get(second)
        if first != FIXED and one is None:
            return  # it broke earlier in this step
        if second in self._missiles:
            self._strike(second, first, second_velocity)
        elif other:
            force = self.physics.body_blow * abs(
                other.mass * second_velocity - (one.mass * first_velocity if one else 0)
            )
            if force > self._least_defence:
                self._hurt(first, force)
                self._hurt(second, force)

    def _strike(self, number: int, victim: int, velocity: complex) -> None:
        missile = self._missiles[number]
        if missile.first_contact is None:
            missile.first_contact = self.time
            missile.can_tap &= missile.bird is Bird.BLACK
        if piece := self._pieces.get(victim):
            material = piece.body.material
            strength = piece.strength * self.physics.substances[material].toughness
            force = self.physics.bird_blow * missile.mass * abs(velocity) * missile.breed.damage[material]
            self._hurt(victim, force)
            if victim not in self._pieces:
                # The broken body has passed the blow on to its neighbours, but it does not turn the bird.
                kept = min(1, missile.breed.follow_through[material] * (force - strength) / force)
                self._engine.set_velocity(number, kept * velocity)
        if missile.is_egg:
            self._detonate(number, self.physics.egg_blast)

    def _hurt(self, number: int, force: float, is_scored: bool = True) -> None:
        piece = self._pieces.get(number)
        if piece is None:
            return
        substance = self.physics.substances[piece.body.material]
        if force > substance.defence:
            damage = min(piece.strength, (force - substance.defence) / substance.toughness)
            piece.strength -= damage
            self.points += constants.POINTS_PER_DAMAGE * int(damage) * is_scored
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
        self._engine.remove(number)
        self._last_motion = self.time

    def _explode(self, centre: complex, blast: Blast) -> None:
        for number, piece in list(self._pieces.items()):
            away = self._engine.position(number) - centre
            distance = max(abs(away), _NEAREST_TO_BLAST)
            if distance < blast.push_radius:
                kick = cmath.rect(blast.push / distance / piece.mass, cmath.phase(away))
                self._engine.set_velocity(number, self._engine.velocity(number) + kick)
            if distance < blast.damage_radius:
                # In the films, a blast earns points only for what it destroys.
                self._hurt(number, blast.damage / distance, is_scored=False)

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

"""Rigid bodies. The only module that knows Box2D, whose handles crash the process once they are stale.

Bodies are named by numbers, and vectors are complex numbers.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pyb2d3 as b2
from numpy.typing import NDArray

from world.camera import Floats
from world.constants import GRAVITY, Substance

STEP = 1 / 30
"""A finer step, but for fast birds, predicts the real shots no better."""
FIXED = 0
"""The number of all that cannot move."""

_SUB_STEPS = 5
SUB_STEP = STEP / _SUB_STEPS
_GENTLEST_HIT = 0.2
_SLEEP_SPEED = 0.1
_MISSILES = -1  # shapes that share a negative group never collide


Matter = list[Any]


def solid(form: float | Iterable[Floats]) -> Matter:
    """A disc of that radius, or convex parts."""
    if isinstance(form, int | float):
        return [b2.circle(radius=form)]
    return [b2.polygon(points=part) for part in form]


class Engine:
    def __init__(self) -> None:
        self._world = b2.World(gravity=(0, -GRAVITY), hit_event_threshold=_GENTLEST_HIT)
        self._fixed = self._world.create_static_body()
        self._body_definition = b2.body_def(type=b2.BodyType.DYNAMIC, sleep_threshold=_SLEEP_SPEED)
        self._bodies: dict[int, Any] = {}
        self._masses: dict[int, float] = {}
        self._last_number = FIXED
        self._batch: Any = None
        self._rows: dict[int, int] = {}
        self._velocities_before = np.empty(0, np.complex64)

    def close(self) -> None:
        """Frees the world. Box2D has room for only about 128."""
        self._bodies.clear()
        self._batch = self._fixed = self._world = None

    def add_fixed(self, matter: Matter, substance: Substance) -> None:
        self._fill(self._fixed, FIXED, matter, substance)

    def add(
        self, position: complex, angle: float, matter: Matter, substance: Substance, missile: bool = False
    ) -> int:
        """Missiles pass through each other.

        They are no Box2D bullets: sinking into several blocks in one step fits the real shots better.
        """
        self._last_number += 1
        definition = self._body_definition
        definition.position, definition.rotation = (position.real, position.imag), angle
        definition.angular_damping = substance.angular_damping
        body = self._bodies[self._last_number] = self._world.create_body_from_def(definition)
        self._fill(body, self._last_number, matter, substance, _MISSILES * missile)
        self._masses[self._last_number] = body.mass
        self._batch = None
        return self._last_number

    def _fill(self, body: Any, number: int, matter: Matter, substance: Substance, group: int = 0) -> None:
        definition = _shape_definition(substance, group)
        definition.user_data = number
        for shape in matter:
            body.create_shape(definition, shape)

    def weld(self, first: int, second: int) -> None:
        """Holds two bodies as they lie to each other, until one is removed. `first` may be FIXED."""
        one, other = self._fixed if first == FIXED else self._bodies[first], self._bodies[second]
        anchor = one.local_point(other.position)
        self._world.create_weld_joint(
            one, other, local_anchor_a=anchor, reference_angle=other.angle - one.angle
        )

    def glide(self, number: int, steps: int) -> None:
        """Moves a body to where that many steps in empty air would take it."""
        seconds, velocity = steps * STEP, self.velocity(number)
        position = self.position(number) + (velocity - 0.5j * GRAVITY * (seconds + SUB_STEP)) * seconds
        self._bodies[number].set_transform((position.real, position.imag), 0.0)
        self.set_velocity(number, velocity - 1j * GRAVITY * seconds)

    def undo_step_of_impacts(self) -> None:
        """Gives every body the velocity that it had before the last step."""
        for number, body in self._bodies.items():
            if body.awake:
                self.set_velocity(number, self.velocity_before_step(number))

    def remove(self, number: int) -> None:
        self._bodies.pop(number).destroy()
        self._batch = None

    def put_all_to_sleep(self) -> None:
        # Without this step the sleepers have no contacts, and would float when their support breaks.
        self._world.step(1e-6, 1)
        for body in self._bodies.values():
            body.awake = False

    def wake_near(self, number: int, reach: float) -> None:
        """Wakes neighbours that a small gap keeps from being in contact."""
        box = self._bodies[number].compute_aabb()
        (left, bottom), (right, top) = box.lower_bound, box.upper_bound
        near: set[int] = set()

        def note(shape: Any) -> bool:
            near.add(shape.user_data)
            return True

        self._world.overlap_aabb(b2.aabb((left - reach, bottom - reach), (right + reach, top + reach)), note)
        for other in near - {FIXED}:
            self._bodies[other].awake = True

    def step(self, parts: int = 1) -> list[tuple[int, int]]:
        """Advances by STEP / `parts`, and gives the pairs that hit each other, lower number first."""
        self._velocities_before = self._velocities()
        self._world.step(STEP / parts, math.ceil(_SUB_STEPS / parts))
        events = self._world.get_contact_events()
        if not events.hit_count:
            return []
        pairs = ((hit.shape_a.user_data, hit.shape_b.user_data) for hit in events.hit_events())
        return sorted({(one, other) if one < other else (other, one) for one, other in pairs})

    def velocity_before_step(self, number: int) -> complex:
        """Hits are reported after the bounce, but their force depends on the approach."""
        return complex(self._velocities_before.item(self._rows[number]))

    def momentum_before_step(self, number: int) -> complex:
        return 0 if number == FIXED else self._masses[number] * self.velocity_before_step(number)

    def faster_than(self, speed: float) -> list[int]:
        return list(itertools.compress(self._bodies, (np.abs(self._velocities()) > speed).tolist()))

    def position(self, number: int) -> complex:
        return _as_complex(self._bodies[number].position)

    def angle(self, number: int) -> float:
        return float(self._bodies[number].angle)

    def velocity(self, number: int) -> complex:
        return _as_complex(self._bodies[number].linear_velocity)

    def set_velocity(self, number: int, velocity: complex) -> None:
        self._bodies[number].linear_velocity = (velocity.real, velocity.imag)

    def push(self, number: int, impulse: complex) -> None:
        self._bodies[number].apply_linear_impulse_to_center((impulse.real, impulse.imag), True)

    def within(self, centre: complex, radius: float) -> Iterator[tuple[int, float]]:
        """Each body whose surface is that near, with the distance to it."""
        for number, body in list(self._bodies.items()):
            distance = float(body.get_distance_to((centre.real, centre.imag)))
            if distance < radius:
                yield number, distance

    def _velocities(self) -> NDArray[np.complex64]:
        if not self._bodies:
            return np.empty(0, np.complex64)
        if self._batch is None:
            self._batch = b2.Bodies()
            for body in self._bodies.values():
                self._batch.append(body)
            self._rows = {number: row for row, number in enumerate(self._bodies)}
        return np.frombuffer(self._batch.get_linear_velocities(), np.complex64)


def _as_complex(vector: Any) -> complex:
    return complex(vector[0], vector[1])  # ten times quicker than unpacking it


@lru_cache(maxsize=512)  # for every substance of a few dozen guesses at the constants
def _shape_definition(substance: Substance, group: int) -> Any:
    material = b2.surface_material(friction=substance.friction, restitution=substance.restitution)
    return b2.shape_def(
        density=substance.density,
        material=material,
        enable_hit_events=True,
        filter=b2.make_filter(group_index=group),
    )

"""Rigid bodies. The only module that knows Box2D, whose handles crash the process once they are stale.

Bodies are named by numbers, and vectors are complex numbers.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyb2d3 as b2

from world.camera import Floats
from world.constants import Substance

STEP = 1 / 60
FIXED = 0
"""The number of all that cannot move."""

_SUB_STEPS = 4
_GENTLEST_HIT = 1.0
_MISSILES = -1  # shapes that share a negative group never collide


class Engine:
    def __init__(self, gravity: float) -> None:
        self._world = b2.World(gravity=(0, -gravity), hit_event_threshold=_GENTLEST_HIT)
        self._fixed = self._world.create_static_body()
        self._bodies: dict[int, Any] = {}
        self._last_number = FIXED
        self._batch: Any = None
        self._rows: dict[int, int] = {}
        self._velocities_before = np.empty((0, 2))

    def close(self) -> None:
        """Frees the world. Box2D has room for only about 128."""
        self._bodies.clear()
        self._batch = self._fixed = self._world = None

    def add_fixed(self, parts: Iterable[Floats], substance: Substance) -> None:
        definition = _shape_definition(FIXED, substance)
        for part in parts:
            self._fixed.create_polygon_shape(definition, b2.polygon(points=part))

    def add(
        self,
        position: complex,
        angle: float,
        matter: float | list[Floats],
        substance: Substance,
        missile: bool = False,
    ) -> int:
        """Adds a disc of radius `matter`, or convex parts. Missiles are fast and pass through each other."""
        self._last_number += 1
        number = self._last_number
        body = self._world.create_dynamic_body(
            position=(position.real, position.imag),
            rotation=angle,
            angular_damping=substance.angular_damping,
            is_bullet=missile,
        )
        definition = _shape_definition(number, substance)
        if missile:
            definition.filter = b2.make_filter(group_index=_MISSILES)
        if isinstance(matter, list):
            for part in matter:
                body.create_polygon_shape(definition, b2.polygon(points=part))
        else:
            body.create_circle_shape(definition, b2.circle(radius=matter))
        self._bodies[number], self._batch = body, None
        return number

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

    def step(self) -> list[tuple[int, int]]:
        """Advances by STEP and gives the pairs that hit each other, lower number first."""
        self._velocities_before = self._velocities()
        self._world.step(STEP, _SUB_STEPS)
        events = self._world.get_contact_events()
        if not events.hit_count:
            return []
        pairs = ((hit.shape_a.user_data, hit.shape_b.user_data) for hit in events.hit_events())
        return sorted({(min(pair), max(pair)) for pair in pairs})

    def velocity_before_step(self, number: int) -> complex:
        """Hits are reported after the bounce, but their force depends on the approach."""
        return complex(*self._velocities_before[self._rows[number]])

    def top_speed(self) -> float:
        velocities = self._velocities()
        return float(np.hypot(velocities[:, 0], velocities[:, 1]).max(initial=0))

    def position(self, number: int) -> complex:
        return _as_complex(self._bodies[number].position)

    def angle(self, number: int) -> float:
        return float(self._bodies[number].angle)

    def mass(self, number: int) -> float:
        return float(self._bodies[number].mass)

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

    def _velocities(self) -> Floats:
        if not self._bodies:
            return np.empty((0, 2))
        if self._batch is None:
            self._batch = b2.Bodies()
            for body in self._bodies.values():
                self._batch.append(body)
            self._rows = {number: row for row, number in enumerate(self._bodies)}
        return np.asarray(self._batch.get_linear_velocities())


def _as_complex(vector: Any) -> complex:
    return complex(vector[0], vector[1])  # ten times quicker than unpacking it


def _shape_definition(number: int, substance: Substance) -> Any:
    material = b2.surface_material(friction=substance.friction, restitution=substance.restitution)
    return b2.shape_def(
        density=substance.density, material=material, enable_hit_events=True, user_data=number
    )

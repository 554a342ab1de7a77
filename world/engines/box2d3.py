"""Box2D 3.1, whose solver is another altogether. Its handles crash the process once they are stale."""

import itertools
from functools import lru_cache
from typing import Any

import numpy as np
import pyb2d3 as b2
from numpy.typing import NDArray

from world.constants import GRAVITY, Substance
from world.engines import FIXED, STEP, SUB_STEPS, Engine, Form, Hit, Matter

_GENTLEST_HIT, _GENTLEST_BOUNCE = 0.2, 0.5
_SLEEP_SPEED = 0.05
_GAP = 0.1


class Box2DEngine(Engine):
    def __init__(self) -> None:
        self._world = b2.World(
            gravity=(0, -GRAVITY), hit_event_threshold=_GENTLEST_HIT, restitution_threshold=_GENTLEST_BOUNCE
        )
        self._fixed = self._world.create_static_body()
        self._body_definition = b2.body_def(type=b2.BodyType.DYNAMIC, sleep_threshold=_SLEEP_SPEED)
        self._bodies: dict[int, Any] = {}
        self._batch: Any = None
        self._rows: dict[int, int] = {}

    @staticmethod
    def matter(form: Form) -> Matter:
        if isinstance(form, int | float):
            return [b2.circle(radius=form)]
        return [b2.polygon(points=part) for part in form]

    def close(self) -> None:
        """Frees the world. There is room for only about 128."""
        self._bodies.clear()
        self._batch = self._fixed = self._world = self._body_definition = None

    def add_fixed(self, matter: Matter, substance: Substance) -> None:
        _fill(self._fixed, FIXED, matter, substance, 0)

    def add(
        self,
        number: int,
        position: complex,
        angle: float,
        matter: Matter,
        substance: Substance,
        group: int = 0,
    ) -> float:
        definition = self._body_definition
        definition.position, definition.rotation = (position.real, position.imag), angle
        definition.angular_damping = substance.angular_damping
        body = self._bodies[number] = self._world.create_body_from_def(definition)
        _fill(body, number, matter, substance, group)
        self._batch = None
        return float(body.mass)

    def weld(self, first: int, second: int) -> None:
        one, other = self._fixed if first == FIXED else self._bodies[first], self._bodies[second]
        anchor = one.local_point(other.position)
        self._world.create_weld_joint(
            one, other, local_anchor_a=anchor, reference_angle=other.angle - one.angle
        )

    def remove(self, number: int) -> None:
        box = self._bodies[number].compute_aabb()
        (left, bottom), (right, top) = box.lower_bound, box.upper_bound
        near: set[int] = set()

        def note(shape: Any) -> bool:
            near.add(shape.user_data)
            return True

        self._world.overlap_aabb(b2.aabb((left - _GAP, bottom - _GAP), (right + _GAP, top + _GAP)), note)
        for other in sorted(near - {FIXED}):
            self._bodies[other].awake = True
        self._bodies.pop(number).destroy()
        self._batch = None

    def put_all_to_sleep(self) -> None:
        # Without this step the sleepers have no contacts, and would float when their support breaks.
        self._world.step(1e-6, 1)
        for body in self._bodies.values():
            body.awake = False

    def step(self, parts: int = 1) -> list[Hit]:
        before = self._velocities()  # hits are reported after the bounce
        self._world.step(STEP / parts, SUB_STEPS // parts)
        events = self._world.get_contact_events()
        if not events.hit_count:
            return []

        def velocity(number: int) -> complex:
            return 0 if number == FIXED else complex(before.item(self._rows[number]))

        pairs = ((hit.shape_a.user_data, hit.shape_b.user_data) for hit in events.hit_events())
        ordered = sorted({(one, other) if one < other else (other, one) for one, other in pairs})
        return [Hit(first, second, velocity(first), velocity(second)) for first, second in ordered]

    def faster_than(self, speed: float) -> list[int]:
        return list(itertools.compress(self._bodies, (np.abs(self._velocities()) > speed).tolist()))

    def position(self, number: int) -> complex:
        return _as_complex(self._bodies[number].position)

    def angle(self, number: int) -> float:
        return float(self._bodies[number].angle)

    def velocity(self, number: int) -> complex:
        return _as_complex(self._bodies[number].linear_velocity)

    def set_position(self, number: int, position: complex) -> None:
        self._bodies[number].set_transform((position.real, position.imag), 0.0)

    def set_velocity(self, number: int, velocity: complex) -> None:
        self._bodies[number].linear_velocity = (velocity.real, velocity.imag)

    def _velocities(self) -> NDArray[np.complex64]:
        if not self._bodies:
            return np.empty(0, np.complex64)
        if self._batch is None:
            self._batch = b2.Bodies()
            for body in self._bodies.values():
                self._batch.append(body)
            self._rows = {number: row for row, number in enumerate(self._bodies)}
        return np.frombuffer(self._batch.get_linear_velocities(), np.complex64)


def _fill(body: Any, number: int, matter: Matter, substance: Substance, group: int) -> None:
    definition = _shape_definition(substance, group)
    definition.user_data = number
    for shape in matter:
        body.create_shape(definition, shape)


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

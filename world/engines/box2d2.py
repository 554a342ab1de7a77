"""Box2D 2.3, of the family that the game itself uses."""

import warnings
from typing import Any

from world.constants import GRAVITY, Substance
from world.engines import FIXED, MISSILES, STEP, SUB_STEPS, Engine, Form, Hit, Matter

# SWIG's types lack a __module__, and the warning about it crashes Python if warnings are errors.
with warnings.catch_warnings(action="ignore"):
    import Box2D

_FEWEST_SUB_STEPS = 2
"""Stacks sag and sway in this engine at less than 60 Hz."""
_SCALE = 2
"""Units to a metre, about as in the game. The engine's tolerances are in its own units."""
_VELOCITY_ITERATIONS, _POSITION_ITERATIONS = 8, 3
_FLUNG = 30.0
"""Metres a second above which a block could cross a thin wall in one step. Only a blast gives that."""


class _Listener(Box2D.b2ContactListener):  # type: ignore[misc]
    # These are called for every contact in every step, and no function does nothing more quickly.
    PreSolve = PostSolve = staticmethod(slice)
    EndContact = staticmethod(id)

    def __init__(self) -> None:
        super().__init__()
        self.hits: dict[tuple[int, int], Hit] = {}

    def BeginContact(self, contact: Any) -> None:  # noqa: N802
        one, other = contact.fixtureA.body, contact.fixtureB.body
        first, second = one.userData, other.userData
        if first > second:
            one, other, first, second = other, one, second, first
        self.hits[first, second] = Hit(
            first, second, _metres(one.linearVelocity), _metres(other.linearVelocity)
        )


class Box2DEngine(Engine):
    def __init__(self) -> None:
        self._listener = _Listener()
        self._world = Box2D.b2World(gravity=(0, -GRAVITY * _SCALE), contactListener=self._listener)
        # Only for flung blocks. Birds take short steps instead, which fits the real shots better.
        self._world.continuousPhysics = False
        self._flung: set[int] = set()
        self._fixed = self._world.CreateStaticBody(userData=FIXED)
        self._body_definition = Box2D.b2BodyDef(type=Box2D.b2_dynamicBody)
        self._fixture_definition = Box2D.b2FixtureDef()
        self._bodies: dict[int, Any] = {}

    @staticmethod
    def matter(form: Form) -> Matter:
        if isinstance(form, int | float):
            return [Box2D.b2CircleShape(radius=form * _SCALE)]
        return [Box2D.b2PolygonShape(vertices=(part * _SCALE).tolist()) for part in form]

    def close(self) -> None:
        self._bodies.clear()
        self._fixed = self._world = None

    def add_fixed(self, matter: Matter, substance: Substance) -> None:
        self._fill(self._fixed, matter, substance, 0)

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
        definition.position, definition.angle = _units(position), angle
        definition.angularDamping = substance.angular_damping
        body = self._bodies[number] = self._world.CreateBody(definition)
        body.userData = number
        self._fill(body, matter, substance, group)
        return float(body.mass)

    def _fill(self, body: Any, matter: Matter, substance: Substance, group: int) -> None:
        definition = self._fixture_definition
        definition.density, definition.filter.groupIndex = substance.density / _SCALE**2, group
        definition.friction, definition.restitution = substance.friction, substance.restitution
        for shape in matter:
            definition.shape = shape
            body.CreateFixture(definition)

    def weld(self, first: int, second: int) -> None:
        one, other = self._fixed if first == FIXED else self._bodies[first], self._bodies[second]
        self._world.CreateWeldJoint(bodyA=one, bodyB=other, anchor=other.position)

    def remove(self, number: int) -> None:
        body = self._bodies.pop(number)
        for edge in body.contacts:
            edge.other.awake = True
        self._world.DestroyBody(body)

    def put_all_to_sleep(self) -> None:
        self._world.Step(
            0, 1, 0
        )  # finds the contacts, without which a sleeper would not wake with its support
        self._listener.hits.clear()
        for body in self._bodies.values():
            body.awake = False

    def step(self, parts: int = 1) -> list[Hit]:
        if self._flung:
            self._flung.intersection_update(self.faster_than(_FLUNG))
            self._world.continuousPhysics = bool(self._flung)
        steps = SUB_STEPS if parts > 1 else _FEWEST_SUB_STEPS
        for _ in range(steps // parts):
            self._world.Step(STEP / steps, _VELOCITY_ITERATIONS, _POSITION_ITERATIONS)
        if not (found := self._listener.hits):
            return []
        self._listener.hits = {}
        return list(found.values())

    def faster_than(self, speed: float) -> list[int]:
        speed *= _SCALE
        return [
            number for number, it in self._bodies.items() if it.awake and it.linearVelocity.length > speed
        ]

    def position(self, number: int) -> complex:
        return _metres(self._bodies[number].position)

    def angle(self, number: int) -> float:
        return float(self._bodies[number].angle)

    def velocity(self, number: int) -> complex:
        return _metres(self._bodies[number].linearVelocity)

    def set_position(self, number: int, position: complex) -> None:
        self._bodies[number].position = _units(position)

    def set_velocity(self, number: int, velocity: complex) -> None:
        body = self._bodies[number]
        body.linearVelocity = _units(velocity)
        if abs(velocity) > _FLUNG and body.fixtures[0].filterData.groupIndex != MISSILES:
            self._flung.add(number)


def _metres(vector: Any) -> complex:
    return complex(vector.x, vector.y) / _SCALE


def _units(vector: complex) -> tuple[float, float]:
    return vector.real * _SCALE, vector.imag * _SCALE

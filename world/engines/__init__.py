"""Rigid bodies. Only this package knows Box2D.

Bodies are named by numbers, and vectors are complex numbers.
"""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from world.camera import Floats
from world.constants import Substance

STEP = 1 / 30
PARTS = 3
"""Of a step, while a bird is fast. A bird that sinks deep into a block hits its neighbours too."""
SUB_STEPS = 6
"""Of a step in which a bird flies. Each engine must move it alike."""
FIXED = 0
"""The number of all that cannot move."""
MISSILES = -1
"""Shapes that share a negative group never collide."""

Form = float | Sequence[Floats]
"""A disc of that radius, or convex parts."""
Matter = list[Any]
"""A form as one engine's shapes."""


class Hit(NamedTuple):
    """Two bodies that have begun to touch, lower number first, with their velocities before they met."""

    first: int
    second: int
    first_velocity: complex
    second_velocity: complex


class Engine(ABC):
    @staticmethod
    @abstractmethod
    def matter(form: Form) -> Matter: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def add_fixed(self, matter: Matter, substance: Substance) -> None: ...

    @abstractmethod
    def add(
        self,
        number: int,
        position: complex,
        angle: float,
        matter: Matter,
        substance: Substance,
        group: int = 0,
    ) -> float:
        """Gives the body's mass."""

    @abstractmethod
    def weld(self, first: int, second: int) -> None:
        """Holds two bodies as they lie to each other, until one is removed. `first` may be FIXED."""

    @abstractmethod
    def remove(self, number: int) -> None:
        """Also wakes its neighbours, even those that a small gap keeps from touching it."""

    @abstractmethod
    def put_all_to_sleep(self) -> None: ...

    @abstractmethod
    def step(self, parts: int = 1) -> list[Hit]:
        """Advances by STEP / `parts`."""

    @abstractmethod
    def faster_than(self, speed: float) -> list[int]: ...

    @abstractmethod
    def position(self, number: int) -> complex: ...

    @abstractmethod
    def angle(self, number: int) -> float: ...

    @abstractmethod
    def velocity(self, number: int) -> complex: ...

    @abstractmethod
    def set_position(self, number: int, position: complex) -> None: ...

    @abstractmethod
    def set_velocity(self, number: int, velocity: complex) -> None: ...


def engine_of(version: int) -> type[Engine]:
    """By Box2D's major version. Only the one in use is imported."""
    engine: type[Engine] = importlib.import_module(f"world.engines.box2d{version}").Box2DEngine
    return engine

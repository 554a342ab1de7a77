"""A scene made ready for the engine, once for any number of simulations."""

import atexit
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from world.camera import SCREEN_WIDTH, Floats
from world.catalogue import full_strength
from world.constants import GRAVITY
from world.engines import STEP, Matter, engine_of
from world.geometry import SLIVER, convex_parts, outline, own_outline
from world.scene import Body, Outline, Scene, Shape

_BEYOND_SCREEN = 10.0
_CLEARANCE = 0.1
_HOLLOW = (Shape.HOLLOW_RECTANGLE, Shape.HOLLOW_TRIANGLE)
_COLUMN = 0.25


class Layout:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        left, right = scene.camera.to_metres([(0, 0), (SCREEN_WIDTH, 0)])[:, 0].tolist()
        self.left, self.right = left - _BEYOND_SCREEN, right + _BEYOND_SCREEN
        """Whatever passes these has left the world."""
        far_left, far_right = self.left - _BEYOND_SCREEN, self.right + _BEYOND_SCREEN
        ground = np.array([(far_left, -20), (far_right, -20), (far_right, 0), (far_left, 0)])
        hills = [part for hill in scene.hills for part in _parts(hill)]
        self._fixed = [ground, *hills]
        self._matter: dict[int, tuple[Matter, list[Matter]]] = {}
        self.strengths = [full_strength(body) for body in scene.bodies]
        self._skyline = np.zeros(int((self.right - self.left) / _COLUMN) + 1)
        for corners in (*hills, *map(outline, scene.bodies)):
            # Wide enough for the largest bird to brush its side.
            first, last = self._columns(np.array((corners[:, 0].min() - 1, corners[:, 0].max() + 1)))
            columns = self._skyline[first : last + 1]
            np.maximum(columns, corners[:, 1].max(), out=columns)

    def matter(self, engine: int) -> tuple[Matter, list[Matter]]:
        """That engine's shapes: of all that is fixed, and of each body."""
        if engine not in self._matter:
            bodies = [_matter(engine, body) for body in self.scene.bodies]
            self._matter[engine] = engine_of(engine).matter(self._fixed), bodies
        return self._matter[engine]

    def free_steps(self, position: complex, velocity: complex, radius: float, most: int) -> int:
        """For how many steps, up to `most`, a bird stays above all that stood here at first."""
        times = STEP * np.arange(1, most + 1)
        x = position.real + velocity.real * times
        y = position.imag + (velocity.imag - GRAVITY / 2 * times) * times
        is_near = (y - radius - _CLEARANCE < self._skyline[self._columns(x)]) | (x > self.right)
        return int(is_near.argmax()) if is_near.any() else most

    def is_among_things(self, position: complex) -> bool:
        """Whether it is no more than a metre above what stood here at first."""
        column = int((position.real - self.left) / _COLUMN)
        return 0 <= column < len(self._skyline) and max(0, position.imag - 1) < self._skyline.item(column)

    def _columns(self, x: Floats) -> NDArray[np.intp]:
        return np.asarray(np.clip((x - self.left) / _COLUMN, 0, len(self._skyline) - 1), np.intp)


def _matter(engine: int, body: Body) -> Matter:
    if body.shape is Shape.BALL:
        # A speck's inverse inertia overflows Box2D's floats, and all that touches it becomes NaN.
        return engine_of(engine).matter(body.width / 2) if body.width / 4 > SLIVER else []
    return _polygons(engine, tuple(map(tuple, own_outline(body).tolist())), body.shape in _HOLLOW)


@lru_cache(maxsize=1024)
def _polygons(engine: int, corners: Outline, hollow: bool) -> Matter:
    return engine_of(engine).matter(_parts(corners, hollow))


atexit.register(_polygons.cache_clear)  # or Box2D 3 prints each shape as a leak


@lru_cache(maxsize=1024)
def _parts(corners: Outline, hollow: bool = False) -> list[Floats]:
    return convex_parts(np.array(corners), hollow)

"""Puts catalogue blocks on top of each other, so that what is built stands."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from world.camera import GROUND_ROW, Box, Camera, PixelBox
from world.catalogue import FORMS
from world.geometry import outline
from world.scene import SLING_SIZE, Bird, Body, Material, Outline, Scene


def view(width: int = 15, height: int = 57, column: int = 187, lift: float = 0.0) -> tuple[Camera, Box]:
    """The camera and the box of a sling of that many pixels, which stands `lift` metres above (0, 0)."""
    camera = Camera((width + height) / SLING_SIZE, float(column), GROUND_ROW)
    foot = int(GROUND_ROW) - 1 - round(lift * camera.pixels_per_metre)
    return camera, camera.box_to_metres(PixelBox(column - width // 2, foot - height, width, height))


def extent(bodies: Iterable[Body], hills: Iterable[Outline] = ()) -> tuple[float, float, float]:
    """Left, right and top."""
    x, y = np.concatenate([*map(outline, bodies), *map(np.array, hills)]).T
    return float(x.min()), float(x.max()), float(y.max())


class Site:
    """Each method takes the height to build on, and returns the height of the top. The sling is at x = 0."""

    def __init__(self) -> None:
        self._bodies: list[Body] = []
        self._hills: list[Outline] = []

    def scene(self, birds: Sequence[Bird]) -> Scene:
        return Scene(*view(), tuple(birds), tuple(self._bodies), tuple(self._hills))

    def put(
        self, form_name: str, x: float, y: float, material: Material | None = None, upright: bool = False
    ) -> float:
        """Pigs and TNT need no material."""
        form = FORMS[form_name]
        height = form.width if upright else form.height
        material = material or next(iter(form.strength))
        self._bodies.append(form.body(material, round(x, 3), round(y + height / 2, 3), upright * math.pi / 2))
        return y + height

    def lean(self, form_name: str, wall: float, y: float, side: int, tilt: float, material: Material) -> None:
        """A plank `tilt` radians from upright, against the left (`side` -1) or the right (1) of a wall."""
        form, sin, cos = FORMS[form_name], math.sin(tilt), math.cos(tilt)
        x = wall + side * (form.width * sin + form.height * cos) / 2
        y += (form.width * cos + form.height * sin) / 2
        self._bodies.append(form.body(material, round(x, 3), round(y, 3), math.pi / 2 + side * tilt))

    def storey(
        self, x: float, y: float, post: str, roof: str, walls: Material, top: Material | None = None
    ) -> float:
        """Two posts under a roof."""
        reach = (FORMS[roof].width - FORMS[post].height) / 2
        for side in (-1, 1):
            eaves = self.put(post, x + side * reach, y, walls, upright=True)
        return self.put(roof, x, eaves, top or walls)

    def hill(self, left: float, right: float, height: float, slope: float = 1.0) -> float:
        """Flat from `left` to `right`, with sides that run `slope` metres out for each metre down."""
        foot = height * slope
        self.rock(((left - foot, 0), (right + foot, 0), (right, height), (left, height)))
        return height

    def rock(self, corners: Outline) -> None:
        self._hills.append(tuple((round(x, 3), round(y, 3)) for x, y in corners))

    def slab(self, left: float, right: float, bottom: float, top: float) -> float:
        self.rock(((left, bottom), (right, bottom), (right, top), (left, top)))
        return top

    def add(self, other: "Site", x: float, y: float) -> None:
        """Copies the other's bodies and hills, with its (0, 0) at (x, y)."""
        self._bodies += (replace(it, x=round(it.x + x, 3), y=round(it.y + y, 3)) for it in other._bodies)
        for hill in other._hills:
            self.rock(tuple((right + x, up + y) for right, up in hill))

    def bounds(self) -> tuple[float, float, float]:
        """Left, right and top of the bodies and hills."""
        return extent(self._bodies, self._hills)

"""Puts catalogue blocks on top of each other, so that what is built stands."""

import math
from collections.abc import Sequence

from world.camera import GROUND_ROW, Camera, PixelBox
from world.catalogue import FORMS
from world.scene import SLING_SIZE, Bird, Body, Material, Outline, Scene

_SLING = PixelBox(180, 326, 15, 57)
_CAMERA = Camera((_SLING.width + _SLING.height) / SLING_SIZE, origin_x=187.0, ground_y=GROUND_ROW)


class Site:
    """Each method takes the height to build on, and returns the height of the top. The sling is at x = 0."""

    def __init__(self) -> None:
        self._bodies: list[Body] = []
        self._hills: list[Outline] = []

    def scene(self, birds: Sequence[Bird]) -> Scene:
        return Scene(
            _CAMERA, _CAMERA.box_to_metres(_SLING), tuple(birds), tuple(self._bodies), tuple(self._hills)
        )

    def put(
        self, form_name: str, x: float, y: float, material: Material | None = None, upright: bool = False
    ) -> float:
        """Pigs and TNT need no material."""
        form = FORMS[form_name]
        height = form.width if upright else form.height
        material = material or next(iter(form.strength))
        self._bodies.append(form.body(material, round(x, 3), round(y + height / 2, 3), upright * math.pi / 2))
        return y + height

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

    def rock(self, outline: Outline) -> None:
        self._hills.append(tuple((round(x, 3), round(y, 3)) for x, y in outline))

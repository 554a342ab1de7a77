"""Draws what was seen on an enlarged copy of the picture."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.sight import Sight
from world.camera import SCREEN_WIDTH, Floats, Picture
from world.geometry import outline
from world.scene import Material, Scene

Colour = tuple[int, int, int]

_COLOURS = {
    Material.WOOD: (120, 40, 0),
    Material.ICE: (0, 60, 255),
    Material.STONE: (0, 0, 0),
    Material.PIG: (255, 0, 255),
    Material.TNT: (255, 0, 0),
    Material.PROP: (130, 0, 200),
}
_HILL, _SLING, _TRAIL, _TEXT = (255, 220, 0), (255, 0, 130), (255, 90, 0), (20, 20, 20)
_FRACTION_BITS = 4


def to_overlay(pixels: ArrayLike, scale: int) -> Floats:
    """Where points of the original picture lie on the enlarged one."""
    return (np.asarray(pixels, dtype=np.float64) + 0.5) * scale - 0.5


def draw_scene(picture: Picture, sight: Sight, scale: int = 2) -> Picture:
    canvas = np.asarray(
        cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST), np.uint8
    )
    if sight.scene:
        _draw_things(canvas, sight.scene, scale)
    for dot in sight.trail:
        trace(canvas, [np.add(dot, [(-3, 0), (0, -3), (3, 0), (0, 3)])], _TRAIL, scale)
    for place, seen in enumerate(sight.birds, 1):
        write(canvas, f"{place}", (seen.x - 2, seen.y - 20), scale)
    lines = [f"{sight.page}" if sight.score is None else f"{sight.page}, score {sight.score}"]
    if sight.birds:
        lines.append("birds: " + ", ".join(seen.bird for seen in sight.birds))
    if sight.problem:
        lines.append(sight.problem)
    for number, line in enumerate(lines):
        write(canvas, line, (60, 430 + 13 * number), scale)
    return canvas


def _draw_things(canvas: Picture, scene: Scene, scale: int) -> None:
    camera = scene.camera
    ground = np.array([(0, camera.ground_y), (SCREEN_WIDTH, camera.ground_y)])
    trace(canvas, [ground, *map(camera.to_pixels, scene.hills)], _HILL, scale)
    for material, colour in _COLOURS.items():
        trace(canvas, [camera.to_pixels(outline(body)) for body in scene.made_of(material)], colour, scale)
    for pig in scene.pigs:
        x, y = camera.to_pixels((pig.x, pig.y + pig.height / 2)).tolist()
        write(canvas, pig.form[:2], (x - 4, y - 2), scale)
    x, y, width, height = camera.box_to_pixels(scene.sling)
    trace(
        canvas,
        [np.array([(0, 0), (width, 0), (width, height), (0, height)]) + np.array((x, y))],
        _SLING,
        scale,
    )


def trace(canvas: Picture, rings: Sequence[Floats], colour: Colour, scale: int) -> None:
    fixed = [np.rint(to_overlay(ring, scale) * 2**_FRACTION_BITS).astype(np.int32) for ring in rings]
    cv2.polylines(canvas, fixed, True, colour, 1, cv2.LINE_AA, _FRACTION_BITS)


def write(canvas: Picture, text: str, at: tuple[float, float], scale: int) -> None:
    """Dark letters on a white tag, which reads on any background."""
    x, y = np.rint(to_overlay(at, scale)).astype(int).tolist()
    font, size = cv2.FONT_HERSHEY_SIMPLEX, 0.12 + 0.14 * scale
    (width, height), below = cv2.getTextSize(text, font, size, 1)
    cv2.rectangle(canvas, (x - 1, y - height), (x + width + 1, y + below), (255, 255, 255), cv2.FILLED)
    cv2.putText(canvas, text, (x, y), font, size, _TEXT, 1, cv2.LINE_AA)

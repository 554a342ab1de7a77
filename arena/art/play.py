"""A level in play."""

import math
from collections.abc import Sequence

import numpy as np

from arena.art import palette
from arena.art.backdrop import landscape, with_hills
from arena.art.birds import bird_size, draw_bird, draw_egg
from arena.art.bodies import draw_body
from arena.art.brush import box, whole
from arena.art.digits import draw_number
from arena.art.pop_up import draw_pop_up
from arena.art.queue import draw_queue
from arena.art.sling import draw_sling, perch_of
from world.camera import SCREEN_WIDTH, Picture
from world.scene import FlyingBird, Point, Scene


def draw_play(
    scene: Scene,
    score: int,
    flying: Sequence[FlyingBird] = (),
    trail: Sequence[Point] = (),
    pan: int = 0,
    has_pop_up: bool = False,
) -> Picture:
    """A screenshot of the scene. `trail` is in metres, and gets a dot at each point.

    With `pan`, the view is that many pixels to the right of the scene's camera.
    """
    camera, screens = scene.camera, 1 + math.ceil(pan / SCREEN_WIDTH)
    # Drawn wide and then cut, so that one backdrop serves every frame of a pan.
    picture = with_hills(camera, scene.hills, screens)[:, : pan + SCREEN_WIDTH].copy()
    for x, y in whole(camera.to_pixels(np.reshape(trail, (-1, 2)))).tolist():
        box(picture, x - 2, y - 2, 5, 5, palette.TRAIL_RIM)
        box(picture, x - 1, y - 1, 3, 3, palette.WHITE)
    for body in scene.bodies:
        draw_body(picture, body, camera)
    sling, size = camera.box_to_pixels(scene.sling), bird_size(camera.pixels_per_metre)
    queue = scene.birds[1:] if scene.loaded else scene.birds
    draw_queue(picture, queue, sling, landscape(camera.ground_y, screens), int(camera.ground_y), size)
    draw_sling(picture, sling)
    if scene.bird:
        draw_bird(picture, scene.bird, *perch_of(sling), size)
    for flier in flying:
        x, y = whole(camera.to_pixels((flier.x, flier.y))).tolist()
        if flier.is_egg:
            draw_egg(picture, x, y)
        else:
            draw_bird(picture, flier.bird, x, y, size)
    picture = np.ascontiguousarray(picture[:, pan:])
    if has_pop_up:
        draw_pop_up(picture)
    box(picture, 633, 20, 196, 33, palette.SCORE_PANEL)
    box(picture, 631, 22, 200, 29, palette.SCORE_PANEL)
    draw_number(picture, score, (731, 37), palette.WHITE)
    return picture

"""The view that the game gives a level when it is fully zoomed out."""

from collections.abc import Sequence

import numpy as np

from arena.chrome.schema import METRES_PER_UNIT, FileCamera
from protocol.messages import REGION_RIGHT, REGION_TOP
from world.camera import MIN_SCALE, SCREEN_HEIGHT, SCREEN_WIDTH, Box, Camera
from world.errors import InputError
from world.scene import SLING_SIZE, Body, Point

MARGIN = 4.8
"""Units that the game shows beyond the outer edges of a level's cameras."""
WIDEST, CLOSEST = 5.0, 8.0
"""Pixels a unit."""

_GROUND_ROW = 0.8 * SCREEN_HEIGHT - 0.5
"""A fifth of the screen is under the ground, and rows have their centres at whole numbers."""
_VIEW_HEIGHT = 0.4
"""Of the whole view's width, as is usual in the organisers' files."""
_SCORES_LEFT, _SCORES_BOTTOM = 625, 60
_SLING_WIDTH = 0.21 * SLING_SIZE
_BEHIND_SLING = 3.0
"""Metres that the birds need on the left of the pivot."""
_USUALLY_BEHIND_SLING, _BEYOND_BODIES = 12.0, 4.0


def game_camera(views: Sequence[FileCamera], origin: float) -> Camera:
    """Each view keeps its middle and its height, and takes the screen's shape. The screen shows them all.

    `origin` is the file's x for the scene's 0.
    """
    reaches = [(view.x, abs(view.bottom - view.top) / 2 * SCREEN_WIDTH / SCREEN_HEIGHT) for view in views]
    left = min(x - reach for x, reach in reaches) - MARGIN
    right = max(x + reach for x, reach in reaches) + MARGIN
    scale = min(max(SCREEN_WIDTH / (right - left), WIDEST), CLOSEST)
    return Camera(scale / METRES_PER_UNIT, (origin - left) * scale, _GROUND_ROW)


def views_for(camera: Camera, sling_x: float) -> list[FileCamera]:
    """The views that give this camera, for a file whose sling is at 0. `sling_x` is in metres."""
    edges = camera.to_metres([(0, 0), (SCREEN_WIDTH, 0)])[:, 0]
    left, right = ((edges - sling_x) / METRES_PER_UNIT).tolist()
    height = _VIEW_HEIGHT * (right - left)
    reach, half_width = MARGIN + height / 2 * SCREEN_WIDTH / SCREEN_HEIGHT, height * 2 / 3
    top, y, bottom = (share * height for share in (-0.75, -0.25, 0.25))
    return [
        FileCamera(id=name, x=x, y=y, left=x - half_width, right=x + half_width, top=top, bottom=bottom)
        for name, x in (("Slingshot", left + reach), ("Castle", right - reach))
    ]


def shows(camera: Camera, pivot: Point, pigs: Sequence[Body]) -> bool:
    """Also that the server would take a shot from the sling, and that the scores hide no pig."""
    column, row = camera.to_pixels(pivot).tolist()
    x, y = camera.to_pixels(np.reshape([(pig.x, pig.y) for pig in pigs], (-1, 2))).T
    if column > REGION_RIGHT or row < REGION_TOP or ((x > _SCORES_LEFT) & (y < _SCORES_BOTTOM)).any():
        return False
    left, right, top = _needed(pivot, pigs)
    (first, highest), (last, _) = camera.to_metres([(0, 0), (SCREEN_WIDTH, 0)]).tolist()
    return bool(first <= left and right <= last and top <= highest)


def camera_for(pivot: Point, bodies: Sequence[Body], pigs: Sequence[Body]) -> Camera:
    """A view of all the bodies if one of the game's zooms allows it, and otherwise of the pigs."""
    scale, left = _fitted(pivot, bodies, _USUALLY_BEHIND_SLING)
    if scale < WIDEST / METRES_PER_UNIT:
        scale, left = _fitted(pivot, pigs, 2 * _BEHIND_SLING)
        scale = min(scale, WIDEST / METRES_PER_UNIT)
    if scale < MIN_SCALE:
        raise InputError("its sling and its pigs lie too far apart, or too high, to fit the screen")
    return Camera(scale, -left * scale, _GROUND_ROW)


def _fitted(pivot: Point, bodies: Sequence[Body], behind: float) -> tuple[float, float]:
    """Pixels a metre, and the x of the screen's left edge."""
    left, right, top = _needed(pivot, bodies)
    left = min(left - 1, pivot[0] - behind)
    across, up = SCREEN_WIDTH / (right + _BEYOND_BODIES - left), (_GROUND_ROW - REGION_TOP) / max(top, 1)
    return min(across, up, CLOSEST / METRES_PER_UNIT), left


def _needed(pivot: Point, bodies: Sequence[Body]) -> tuple[float, float, float]:
    """Left, right and top."""
    discs = [(*pivot, _BEHIND_SLING), *((it.x, it.y, max(it.width, it.height) / 2) for it in bodies)]
    return (
        min(x - radius for x, _, radius in discs),
        max(x + radius for x, _, radius in discs),
        max(y + radius for _, y, radius in discs),
    )


def sling_at(pivot: Point, camera: Camera) -> Box:
    """Of a size in whole pixels that the MBR detector can report: never a height of 4 n + 3."""
    scale = camera.pixels_per_metre
    size = round(SLING_SIZE * scale)
    pixels = round(_SLING_WIDTH * scale)
    pixels += (size - pixels) % 4 == 3
    width, (x, y) = pixels / scale, pivot
    return Box(x - width / 2, y + 0.65 * width, width, (size - pixels) / scale)

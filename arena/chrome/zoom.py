"""The view that the game gives a level when it is fully zoomed out."""

from collections.abc import Sequence

from arena.chrome.schema import METRES_PER_UNIT, View
from world.camera import GROUND_ROW, SCREEN_HEIGHT, SCREEN_WIDTH, Box, Camera
from world.scene import SLING_SIZE, Body, Point

MARGIN = 4.8
"""Units that the game shows beyond the outer edges of a level's cameras."""
WIDEST, CLOSEST = 5.0, 8.0
"""Pixels a unit."""

_SLING_WIDTH = 0.21 * SLING_SIZE
_BEHIND_SLING = 3.0
"""Metres that the birds need on the left of the pivot."""
_USUALLY_BEHIND_SLING = 17.0


def game_camera(views: Sequence[View]) -> Camera:
    """Each view keeps its middle and its height, and takes the screen's shape. The screen shows them all."""
    reaches = [(view.x, abs(view.bottom - view.top) / 2 * SCREEN_WIDTH / SCREEN_HEIGHT) for view in views]
    left = min(x - reach for x, reach in reaches) - MARGIN
    right = max(x + reach for x, reach in reaches) + MARGIN
    scale = min(max(SCREEN_WIDTH / (right - left), WIDEST), CLOSEST)
    return Camera(scale / METRES_PER_UNIT, -left * scale, GROUND_ROW)


def shows(camera: Camera, pivot: Point, pigs: Sequence[Body]) -> bool:
    left, right, top = _needed(pivot, pigs)
    (first, highest), (last, _) = camera.to_metres([(0, 0), (SCREEN_WIDTH, 0)]).tolist()
    return bool(first <= left and right <= last and top <= highest)


def camera_for(pivot: Point, bodies: Sequence[Body]) -> Camera:
    """A view of the sling and of these bodies."""
    left, right, top = _needed(pivot, bodies)
    left, right = min(left, pivot[0] - _USUALLY_BEHIND_SLING), right + MARGIN
    scale = min(SCREEN_WIDTH / (right - left), GROUND_ROW / max(top + 1, 1), CLOSEST / METRES_PER_UNIT)
    return Camera(scale, -left * scale, GROUND_ROW)


def _needed(pivot: Point, bodies: Sequence[Body]) -> tuple[float, float, float]:
    """Left, right and top."""
    discs = [(*pivot, _BEHIND_SLING), *((it.x, it.y, max(it.width, it.height) / 2) for it in bodies)]
    return (
        min(x - radius for x, _, radius in discs),
        max(x + radius for x, _, radius in discs),
        max(y + radius for _, y, radius in discs),
    )


def sling_at(pivot: Point) -> Box:
    x, y = pivot
    return Box(x - _SLING_WIDTH / 2, y + 0.65 * _SLING_WIDTH, _SLING_WIDTH, SLING_SIZE - _SLING_WIDTH)

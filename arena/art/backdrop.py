"""All that never moves: sky, ground and hills. Each is drawn once and kept."""

from functools import lru_cache

import cv2
import numpy as np
import shapely

from arena.art import palette
from arena.art.brush import box, disc
from world.camera import GROUND_TILE, SCREEN_HEIGHT, SCREEN_WIDTH, Camera, Picture
from world.scene import Outline

_CLOUDS = ((95, 120, 1.0), (330, 75, 0.7), (540, 140, 1.2), (760, 105, 0.8))
_PEBBLES = np.random.default_rng(0).uniform((0, 11, 1.5), (GROUND_TILE, 64, 4.5), (20, 3))
"""Of one tile of soil: metres along it, and the depth and the radius in pixels."""
_PUFFS = ((-30, 0, 14), (-10, -8, 20), (14, -4, 17), (33, 2, 11))


@lru_cache(maxsize=8)
def landscape(ground_y: float, screens: int = 1) -> Picture:
    """So many screens wide. Each mirrors the one before, so that no seam shows."""
    picture = np.full((SCREEN_HEIGHT, SCREEN_WIDTH, 3), palette.SKY, dtype=np.uint8)
    rows, columns = np.ogrid[:SCREEN_HEIGHT, :SCREEN_WIDTH]
    skyline = ground_y - 62 + 18 * np.sin(columns / 75) + 8 * np.sin(columns / 31 + 1)
    picture[rows > skyline] = palette.FAR_HILLS
    for x, y, size in _CLOUDS:
        for across, down, radius in _PUFFS:
            disc(picture, x + size * across, y + size * down, size * radius, palette.CLOUD, y + 6 * size)
    grass = int(ground_y)
    box(picture, 0, grass, SCREEN_WIDTH, SCREEN_HEIGHT, palette.GROUND)
    box(picture, 0, grass, SCREEN_WIDTH, 1, palette.GRASS)
    picture = np.pad(picture, ((0, 0), (0, (screens - 1) * SCREEN_WIDTH), (0, 0)), "symmetric")
    picture.flags.writeable = False
    return picture


@lru_cache(maxsize=8)
def with_hills(camera: Camera, hills: tuple[Outline, ...], screens: int = 1) -> Picture:
    picture = landscape(camera.ground_y, screens).copy()
    _draw_pebbles(picture, camera)
    for hill in hills:
        corners = camera.to_pixels(hill)
        x, y, width, height = cv2.boundingRect(corners.astype(np.float32))
        bottom = min(y + height, int(camera.ground_y), SCREEN_HEIGHT)
        rows, columns = np.mgrid[max(y, 0) : max(bottom, y, 0), max(x, 0) : max(x + width, 0)]
        inside = shapely.contains_xy(shapely.Polygon(corners), columns, rows)
        inside &= (columns < screens * SCREEN_WIDTH) & (rows < bottom)
        rows, columns = rows[inside], columns[inside]
        in_stratum = (rows + 3 * np.sin(columns / 13)) % 14 < 4
        picture[rows, columns] = np.where(in_stratum[:, None], palette.HILL_STRATA, palette.HILL)
    picture.flags.writeable = False
    return picture


def _draw_pebbles(picture: Picture, camera: Camera) -> None:
    """They repeat as the game's soil does, so that the zoom can be read as exactly."""
    tile = GROUND_TILE * camera.pixels_per_metre
    for left in np.arange(camera.origin_x % tile - 2 * tile, picture.shape[1] + tile, tile):
        for along, depth, radius in _PEBBLES:
            x = left + along * camera.pixels_per_metre
            disc(picture, x, int(camera.ground_y) + depth, radius, palette.PEBBLE)

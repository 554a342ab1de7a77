"""The ground's row, and the zoom that its soil gives away."""

import cv2
import numpy as np

from vision.colour_classes import ClassMap, ColourClass, mask_of
from world.camera import GROUND_TILE, Picture

_ZOOMS = (6.5, 32.0)
_SOIL_ROWS = (8, 36)
_BUTTONS_WIDTH = 45
_LEAST_LIKENESS = 0.4
_LEAST_RAGGEDNESS = 6
"""The game's fringe has 13 or more, and the arena's soil at most 1, even as a JPEG."""
_FINE = 8
"""Samples of the autocorrelation to a pixel."""


def find_ground(picture: Picture, classes: ClassMap) -> float | None:
    """The lower edge of the bright line that runs along the top of the ground."""
    greens = (mask_of(classes[:, ::8], ColourClass.GRASS) * picture[:, ::8, 1]).mean(axis=1)
    row = int(greens.argmax())
    return row + 0.5 if greens[row] > 50 else None


def has_turf(picture: Picture, ground_y: float) -> bool:
    """Whether a ragged fringe of grass hangs into the soil, as in the real game and not in the arena."""
    fringe = picture[int(ground_y) + 2 : int(ground_y) + 5, _BUTTONS_WIDTH:, 1]
    if not fringe.size:
        return False
    # By medians, so that a few bodies which dip into the soil do not pass for grass.
    deviations = np.abs(fringe - np.median(fringe, axis=1, keepdims=True))
    return bool(np.median(deviations, axis=1).max() > _LEAST_RAGGEDNESS)


def zoom_from_ground(picture: Picture, ground_y: float) -> float | None:
    """Pixels per metre, if the soil repeats itself."""
    top, bottom = (max(0, int(ground_y) + depth) for depth in _SOIL_ROWS)
    if top >= len(picture):
        return None
    # Lossy files keep brightness far better than colour.
    soil = cv2.cvtColor(picture[top:bottom, _BUTTONS_WIDTH:], cv2.COLOR_RGB2GRAY).astype(np.float32)
    soil -= cv2.blur(soil, (31, 1))
    width = soil.shape[1]
    power = (np.abs(np.fft.rfft(soil, 2048)) ** 2).sum(axis=0)
    lags = np.arange(width * _FINE) / _FINE
    likeness = np.fft.irfft(power, 2048 * _FINE)[: len(lags)] / (width - lags)
    shortest, longest = (int(_FINE * GROUND_TILE * zoom) for zoom in _ZOOMS)
    # Twice the repeat is a repeat too, so the first good one counts.
    alike = likeness[shortest:longest]
    tile = lags[shortest + (alike >= 0.75 * alike.max()).argmax()]
    tiles = tile + np.arange(-1, 3, 0.01)
    repeats = np.arange(1, int(0.85 * width / tile) + 1)
    scores = np.interp(tiles[:, None] * repeats, lags, likeness).mean(axis=1)
    is_repeated = scores.max() > _LEAST_LIKENESS * likeness[0] > 0
    return float(tiles[scores.argmax()] / GROUND_TILE) if is_repeated else None

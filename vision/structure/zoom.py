"""How many pixels a metre has."""

from collections.abc import Sequence

import numpy as np

from vision.structure.forms import WORST_MISFIT, Match
from vision.structure.network import RIM
from world.camera import Picture

GROUND_TILE = 8.6
"""Metres after which the real game's ground repeats itself."""

_SOIL_ROWS = (8, 32)
_BUTTONS_WIDTH = 45
_LEAST_LIKENESS = 0.6
_LENGTH_ERROR = 0.6
"""Pixels. Like planks are rounded alike, so only a part of it averages out."""


def zoom_from_ground(picture: Picture, ground_y: float, guess: float, tolerance: float) -> float | None:
    """From the repeat of the soil, if it has one within that share of the guess."""
    top, bottom = (max(0, int(ground_y) + depth) for depth in _SOIL_ROWS)
    soil = picture[top:bottom, _BUTTONS_WIDTH:, 2].astype(np.float32)
    width = soil.shape[1]
    repeats = int(0.85 * width / (GROUND_TILE * guess * (1 + tolerance)))
    if not soil.size or repeats < 2:
        return None
    soil -= soil.mean(axis=1, keepdims=True)
    power = (np.abs(np.fft.rfft(soil, 2048)) ** 2).sum(axis=0)
    fine = 8  # samples of the autocorrelation to a pixel
    lags = np.arange(width * fine) / fine
    likeness = np.fft.irfft(power, 2048 * fine)[: len(lags)] / (width - lags)
    zooms = guess * (1 + np.arange(-tolerance, tolerance, 1e-4))
    scores = np.interp(GROUND_TILE * zooms[:, None] * np.arange(1, repeats + 1), lags, likeness).mean(axis=1)
    return float(zooms[scores.argmax()]) if scores.max() > _LEAST_LIKENESS * likeness[0] else None


def zoom_from_blocks(matches: Sequence[Match], guess: float) -> float:
    """What the planks' lengths say, if they clearly differ from the guess."""
    planks = [
        found for found in matches if found.misfit < WORST_MISFIT and found.form.width > 3 * found.form.height
    ]
    if not planks:
        return guess
    zooms = np.array([(found.length + 2 * RIM) / found.form.width for found in planks])
    weights = np.array([found.form.width for found in planks]) ** 2
    zoom = float(np.average(zooms, weights=weights))
    doubt = _LENGTH_ERROR * (1 / np.sqrt(weights.sum()) + 1 / np.sqrt(weights.max()))
    return zoom if abs(zoom - guess) > doubt else guess

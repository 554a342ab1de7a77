"""How many pixels a metre has, where the soil does not tell."""

from collections.abc import Sequence

import numpy as np

from vision.structure.forms import WORST_MISFIT, FormFit
from vision.structure.network import RIM

_LENGTH_ERROR = 0.6
"""Pixels. Like planks are rounded alike, so only a part of it averages out."""


def zoom_from_blocks(fits: Sequence[FormFit], guess: float) -> float:
    """What the planks' lengths say, if they clearly differ from the guess."""
    planks = [
        found for found in fits if found.misfit < WORST_MISFIT and found.form.width > 3 * found.form.height
    ]
    if not planks:
        return guess
    zooms = np.array([(found.length + 2 * RIM) / found.form.width for found in planks])
    weights = np.array([found.form.width for found in planks]) ** 2
    zoom = float(np.average(zooms, weights=weights))
    error = _LENGTH_ERROR * (1 / np.sqrt(weights.sum()) + 1 / np.sqrt(weights.max()))
    return zoom if abs(zoom - guess) > error else guess

"""AngryBER's 150 Gaussian basis functions, on a grid that is finer where nodes are common."""

import itertools

import numpy as np
from numpy.typing import ArrayLike

from world.camera import Floats

# For each feature, its (centre, standard deviation) pairs.
_GRID = (
    [(125, 125), (375, 125), (625, 125), (875, 250), (1500, 650)],
    [(1000, 1000), (3000, 1000), (5000, 1000), (8500, 2500), (13500, 2500), (55500, 42000)],
    [(centre, 0.1**0.5) for centre in (0.1, 0.3, 0.5, 0.7, 0.9)],
)
_CENTRES, _WIDTHS = np.array(list(itertools.product(*_GRID))).transpose(2, 0, 1)
_FAR_PAST_GRID = _CENTRES.max(axis=0) + 10 * _WIDTHS.max(axis=0)

SIZE = len(_CENTRES)


def basis(features: ArrayLike) -> Floats:
    """A row of 150 values that sum to 1 for each row of three features."""
    rows = np.minimum(np.reshape(features, (-1, 1, 3)), _FAR_PAST_GRID)
    exponents = -0.5 * (((rows - _CENTRES) / _WIDTHS) ** 2).sum(axis=-1)
    # Far from every centre the plain exponentials are all 0.
    values = np.exp(exponents - exponents.max(axis=-1, keepdims=True))
    return np.asarray(values / values.sum(axis=-1, keepdims=True))

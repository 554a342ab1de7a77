"""A small neural network that says which bird, if any, is centred on a pixel.

Colour alone is enough on a lossless picture, but JPEG turns a blue bird in the grass grey.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.colour_classes import ClassMap, ColourClass, mask_of
from world.camera import Picture
from world.scene import Bird

WEIGHTS_FILE = Path(__file__).with_name("fitted") / "birds.npz"
BIRDS = tuple(Bird)
"""The network's outputs. One more, the last, means no bird."""

Spots = NDArray[np.intp]
"""Rows of x and y."""
Values = NDArray[np.float32]
Layers = list[Values]
"""Each layer's weights, with its biases as the last row."""

_OFFSETS = np.array((-10, -7, -5, -3, -2, -1, 0, 1, 2, 3, 5, 7, 10))
"""Close together for the smallest bird, and far apart for the largest."""
REACH = int(_OFFSETS[-1])
_LARGEST_SCALE = 12.5


def likely_spots(classes: ClassMap) -> Spots:
    """Every other pixel that has feathers around it."""
    feathers = cv2.boxFilter(mask_of(classes, ColourClass.FEATHER), -1, (5, 5), normalize=False)
    return 2 * np.argwhere(feathers[::2, ::2] >= 7)[:, ::-1]


def spread(offsets: Spots, scale: float) -> Spots:
    """Further apart in a close view, so that the network meets no bird larger than those it knows."""
    return np.asarray(np.rint(offsets * max(1, scale / _LARGEST_SCALE)), np.intp)


def patches_at(picture: Picture, spots: Spots, scale: float = _LARGEST_SCALE) -> NDArray[np.uint8]:
    height, width = picture.shape[:2]
    offsets = spread(_OFFSETS, scale)
    rows = np.clip(spots[:, 1:] + offsets, 0, height - 1)
    columns = np.clip(spots[:, :1] + offsets, 0, width - 1)
    pixels = picture.reshape(-1, 3).take(rows[:, :, None] * width + columns[:, None, :], axis=0)
    return np.reshape(pixels, (len(spots), 3 * len(_OFFSETS) ** 2))


def activations(patches: NDArray[np.uint8], layers: Layers) -> list[Values]:
    """The input of each layer, and last the chance of each output."""
    values = [patches * np.float32(1 / 64) - np.float32(2)]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    scores = values[-1] @ layers[-1][:-1] + layers[-1][-1]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return [*values, odds / odds.sum(axis=1, keepdims=True)]


def chances_at(picture: Picture, spots: Spots, scale: float) -> Values:
    """For each spot, the chance of each of `BIRDS`."""
    return activations(patches_at(picture, spots, scale), _fitted_layers())[-1][:, :-1]


@cache
def _fitted_layers() -> Layers:
    with np.load(WEIGHTS_FILE) as stored:
        return [stored[name].astype(np.float32) for name in stored.files]

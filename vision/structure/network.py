"""A small convolutional network that marks the core of every block: all of it but a rim one pixel wide.

Cores of touching blocks do not touch. The network works on cells of 2x2 pixels, and only on the cells that it
is given, so its cost follows the area of the blocks. `lab.train.vision.blocks` trains it.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vision.structure.colours import Mask
from world.camera import Picture

Values = NDArray[np.float32]
Indices = NDArray[np.intp]

WEIGHTS = Path(__file__).with_name("weights.npz")
RIM = 1.0
"""Pixels between a body's edge and its core."""
DILATIONS = (1, 1, 2, 4, 1, 2, 1)
"""Of the 3x3 residual layers, in cells."""
PATCH = 6
"""The side of the square of pixels that the first layer sees."""

_BATCH = 512


class CellKind(IntEnum):
    """The first outputs for a pixel: whose core it is."""

    NOTHING = 0
    WOOD = 1
    ICE = 2
    STONE = 3
    TNT = 4
    PROP = 5
    PLATFORM = 6


ROUND, DAMAGE, COSINE, SINE, OUTPUTS = range(len(CellKind), len(CellKind) + 5)
"""The other outputs, from 0 to 1, tell of that body: whether it is a ball, the share of its strength that
is gone, and the cosine and sine of four times a rectangle's angle."""


class Cells:
    """The cells of a picture that get attention, and which of them are neighbours."""

    def __init__(self, attention: Mask) -> None:
        self.rows, self.columns = np.divmod(np.flatnonzero(attention != 0), attention.shape[1])
        self.count = len(self.rows)
        margin = max(DILATIONS)
        height, width = (side + 2 * margin for side in attention.shape)
        places = (self.rows + margin) * width + self.columns + margin
        numbers = np.full(height * width, self.count)
        numbers[places] = np.arange(self.count)
        around = (np.arange(-1, 2)[:, None] * width + np.arange(-1, 2)).ravel()
        self._neighbours = {step: numbers.take(places[:, None] + step * around) for step in set(DILATIONS)}

    def pixels(self) -> tuple[Indices, Indices]:
        """The rows and columns of the pixels, four to a cell, in the order of the outputs."""
        rows, columns = 2 * self.rows[:, None] + (0, 0, 1, 1), 2 * self.columns[:, None] + (0, 1, 0, 1)
        return rows.ravel(), columns.ravel()

    def patches(self, picture: Picture) -> Values:
        margin = PATCH // 2 - 1
        padded = cv2.copyMakeBorder(picture, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
        windows = sliding_window_view(padded.reshape(len(padded), -1), (PATCH, 3 * PATCH))[::2, ::6]
        patches: Values = (
            windows[self.rows, self.columns].reshape(self.count, 3 * PATCH**2).astype(np.float32)
        )
        patches -= 170
        patches /= 50
        return patches

    def neighbourhoods(self, features: Values, dilation: int) -> Iterator[tuple[slice, Values]]:
        """Each cell's 3x3 neighbourhood in one row, in batches that fit the processor's cache.

        Cells without attention count as zero.
        """
        padded = np.concatenate([features, np.zeros((1, features.shape[1]), np.float32)])
        for start in range(0, self.count, _BATCH):
            batch = slice(start, start + _BATCH)
            around = padded.take(self._neighbours[dilation][batch], axis=0, mode="clip")
            yield batch, around.reshape(len(around), -1)


@cache
def trained_layers(path: Path = WEIGHTS) -> tuple[Values, ...]:
    with np.load(path) as stored:
        return tuple(layer.astype(np.float32) for layer in stored.values())


def forward(
    layers: Sequence[Values], cells: Cells, patches: Values, activations: list[Values] | None = None
) -> Values:
    """A row of chances for each output, a column for each pixel. A layer's last row is its bias.

    Training passes `activations`, which collects what went into each layer after the first.
    """
    features = patches @ layers[0][:-1] + layers[0][-1]

    def activate() -> Values:
        active: Values = np.maximum(features, 0)
        if activations is not None:
            activations.append(active)
        return active

    for layer, dilation in zip(layers[1:-1], DILATIONS, strict=True):
        for batch, around in cells.neighbourhoods(activate(), dilation):
            features[batch] += around @ layer[:-1] + layer[-1]
    logits = activate() @ layers[-1][:-1] + layers[-1][-1]
    odds: Values = np.ascontiguousarray(logits.reshape(-1, OUTPUTS).T)
    odds[:ROUND] -= odds[:ROUND].max(axis=0)
    np.exp(np.clip(odds, -30, 30, out=odds), out=odds)
    odds[:ROUND] /= odds[:ROUND].sum(axis=0)
    odds[ROUND:] /= 1 + odds[ROUND:]
    return odds

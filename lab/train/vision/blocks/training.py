"""Gradient descent on the network, with orthogonalised momentum."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from lab.train.vision.blocks.examples import Example
from vision.structure.network import DILATIONS, OUTPUTS, PATCH, ROUND, CellKind, Values, forward

_CHANNELS = 48
_BATCH = 2
_KEPT_EXAMPLES = 1500
_MOMENTUM = 0.92
_WEIGHT_DECAY = 0.04
_TRAIT_WEIGHTS = np.array([[0.3], [1.2], [0.25], [0.25]], np.float32)


def blank_layers(random: Generator) -> list[Values]:
    shapes = [
        (3 * PATCH**2, _CHANNELS),
        *[(9 * _CHANNELS, _CHANNELS)] * len(DILATIONS),
        (_CHANNELS, 4 * OUTPUTS),
    ]
    return [
        random.normal(0, 0.5 / rows**0.5, (rows + 1, columns)).astype(np.float32) for rows, columns in shapes
    ]


def gradients(layers: Sequence[Values], example: Example) -> tuple[float, list[Values]]:
    """The summed cross-entropy and its gradient. A body's traits count only inside cores."""
    activations: list[Values] = []
    cells, answers = example.cells, example.answers
    patches = cells.patches(example.picture)
    chances = forward(layers, cells, patches, activations)
    weight = _TRAIT_WEIGHTS * (1 - answers[CellKind.NOTHING])
    surprise = -answers * np.log(chances + 1e-9)
    surprise[ROUND:] = weight * (
        surprise[ROUND:] - (1 - answers[ROUND:]) * np.log(1 - chances[ROUND:] + 1e-9)
    )
    error = (chances - answers) * example.importance
    error[ROUND:] *= weight
    error[np.abs(error) < 1e-6] = 0  # denormal numbers are very slow
    error = error.T.reshape(cells.count, 4 * OUTPUTS)

    found = [np.vstack([activations[-1].T @ error, error.sum(axis=0)])]
    error = (error @ layers[-1][:-1].T) * (activations[-1] > 0)
    for layer, active, dilation in reversed(
        list(zip(layers[1:-1], activations[:-1], DILATIONS, strict=True))
    ):
        # A cell's error flows to its neighbours through the mirrored kernel.
        mirrored, slope, bias_slope = _mirrored(layer[:-1]), np.zeros_like(layer[:-1]), error.sum(axis=0)
        for batch, around in cells.neighbourhoods(error, dilation):
            slope += around.T @ active[batch]
            error[batch] += (around @ mirrored) * (active[batch] > 0)
        found.append(np.vstack([_mirrored(slope), bias_slope]))
    found.append(np.vstack([patches.T @ error, error.sum(axis=0)]))
    return float((surprise * example.importance).sum()), found[::-1]


def _mirrored(kernel: Values) -> Values:
    """With its places reversed, and its inputs and outputs swapped."""
    return kernel.reshape(9, _CHANNELS, _CHANNELS)[::-1].transpose(0, 2, 1).reshape(-1, _CHANNELS)


def train(
    layers: list[Values],
    example: Callable[[list[Values] | None], Example],
    steps: int,
    rate: float,
    random: Generator,
    is_pretrained: bool = False,
) -> Iterator[float]:
    """Changes the layers in place, and yields each step's loss per cell.

    A pretrained network also learns to read lossy pictures as it reads lossless ones.
    """
    examples = deque((example(None) for _ in range(20)), _KEPT_EXAMPLES)
    momenta = [np.zeros_like(layer) for layer in layers]
    for step in range(steps):
        examples.append(example(layers if is_pretrained else None))
        batch = [examples[number] for number in random.integers(len(examples), size=_BATCH)]
        losses, found = zip(*(gradients(layers, each) for each in batch), strict=True)
        pace = rate * min((step + 1) / 50, 1 - step / steps)
        for layer, momentum, parts in zip(layers, momenta, zip(*found, strict=True), strict=True):
            gradient = sum(parts)
            momentum *= _MOMENTUM
            momentum += gradient
            layer -= pace * (_orthogonalised(gradient + _MOMENTUM * momentum) + _WEIGHT_DECAY * layer)
        yield sum(losses) / max(1, sum(each.cells.count for each in batch))


def _orthogonalised(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix.T.astype(np.float64) @ matrix)
    return np.asarray(matrix @ (vectors / np.sqrt(np.abs(values) + 1e-5 * values[-1] + 1e-20)) @ vectors.T)

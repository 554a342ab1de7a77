"""Keeps a refit only if it predicts shots that were left out of it better than what it would replace."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from lab.shots.seen import SeenShot

Model = TypeVar("Model")
Example = TypeVar("Example")

_FOLDS, _RUNS = 4, 12
"""The examples are cut into runs, which are dealt to the folds in turn."""


def by_level(shots: Iterable[SeenShot]) -> list[SeenShot]:
    """A level keeps its zoom, so in this order most levels are left out whole, as unseen ones would be."""
    return sorted(shots, key=lambda seen: (seen.scene.camera.pixels_per_metre, seen.recorded.id))


def refit_if_better(
    start: Model,
    examples: Sequence[Example],
    fit: Callable[[Model, Sequence[Example]], Model],
    errors: Callable[[Model, Sequence[Example]], Sequence[float]],
    margin: float = 1.0,
    is_costly: bool = False,
) -> Model:
    """`start` itself, unless the error falls by more than `margin` standard errors.

    Each fold is left out in turn, and the result is fitted to all. A costly fit is made once, without
    one fold. `fit` must leave `start` unchanged.
    """
    if len(examples) < 2:
        return start
    runs = min(_RUNS, len(examples))
    folds = [place * runs // len(examples) % _FOLDS for place in range(len(examples))]
    gains: list[float] = []
    for fold in range(1 if is_costly else min(_FOLDS, runs)):
        left_out = [it for it, its in zip(examples, folds, strict=True) if its == fold]
        fitted = fit(start, [it for it, its in zip(examples, folds, strict=True) if its != fold])
        if fitted is not start:
            gains += np.subtract(errors(start, left_out), errors(fitted, left_out)).tolist()
    if len(gains) < 2 or not np.mean(gains) > margin * np.std(gains, ddof=1) / len(gains) ** 0.5:
        return start
    return fitted if is_costly else fit(start, examples)

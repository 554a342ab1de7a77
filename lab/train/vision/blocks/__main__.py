"""python -m lab.train.vision.blocks ../shared/real-game"""

from pathlib import Path

import cv2
import numpy as np
import typer
from rich.progress import track
from threadpoolctl import threadpool_limits

from lab.train.vision.blocks.examples import ExampleSource
from lab.train.vision.blocks.training import blank_layers, train
from vision.structure.network import WEIGHTS, trained_layers


def fit(
    recordings: Path,
    steps: int = 36_000,
    rate: float = 0.004,
    seed: int = 0,
    start: Path | None = None,
    out: Path = WEIGHTS,
) -> None:
    """Trains the network that finds blocks, on one core: from nothing, or on from the weights in `start`."""
    cv2.setNumThreads(1)
    random = np.random.default_rng(seed)
    layers = list(trained_layers(start)) if start else blank_layers(random)
    with threadpool_limits(1):
        losses = list(
            track(
                train(layers, ExampleSource(recordings, random).example, steps, rate, random, bool(start)),
                total=steps,
            )
        )
    np.savez_compressed(out, *(layer.astype(np.float16) for layer in layers))
    typer.echo(f"Loss per cell over the last 500 steps: {np.mean(losses[-500:]):.3f}")


if __name__ == "__main__":
    typer.run(fit)

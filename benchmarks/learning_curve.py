"""`ber` from blank weights, tested on levels that it never trains on.

python -m benchmarks.learning_curve OUT.png
"""

import random
import sys

import numpy as np

from arena.variation import hidden_physics
from benchmarks.figure import Figure
from client.agents.ber import BerAgent
from client.agents.naive import NaiveAgent
from lab.levels.random_scenes import random_scene
from lab.practice.simulated_round import SimulatedRound
from lab.train.ber import train_locally
from learner.ber.ensemble import Ensemble
from world.tuning import shipped_physics

CHECKPOINTS = [0, 100, 300, 1000, 3000, 10000]
TEST_LEVELS = 400


def measure(name, agent):
    """The mean score of one attempt at each level, and its standard error."""
    chance = random.Random("test levels")
    attempts = [
        SimulatedRound(
            agent, [random_scene(chance)], seed, physics=hidden_physics(chance, 0.5), learns=False
        ).attempt()
        for seed in range(TEST_LEVELS)
    ]
    scores = [attempt.score for attempt in attempts]
    mean, error = np.mean(scores), np.std(scores) / TEST_LEVELS**0.5
    print(
        f"{name}: {mean:.0f} +- {error:.0f}, {np.mean([attempt.won for attempt in attempts]):.0%} won",
        flush=True,
    )
    return mean, error


def main(out):
    naive, naive_error = measure("naive", NaiveAgent(1))
    ensemble, curve = Ensemble(), []
    for shots in CHECKPOINTS:
        train_locally(ensemble, shipped_physics(), max(0, shots - ensemble.shots), seed=shots)
        curve.append(measure(f"ber after {shots} shots", BerAgent(ensemble)))
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(CHECKPOINTS, *zip(*curve, strict=True), marker="o", capsize=3, label="ber")
    axes.axhspan(naive - naive_error, naive + naive_error, color="0.8", label="naive")
    axes.set_xscale("symlog", linthresh=100, linscale=0.5)
    axes.set(xlabel="Training shots", ylabel="Mean score of a first attempt", xlim=(-20, None))
    axes.legend(loc="lower right")
    figure.savefig(out, dpi=110)


if __name__ == "__main__":
    main(sys.argv[1])

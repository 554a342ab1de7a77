"""How the game's constants may differ from the model's, learnt from what really broke and moved.

It is an ensemble Kalman filter: a shot is simulated with many guesses, and each constant moves toward those
of the guesses that came out most like the game.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

import numpy as np

from world.camera import Floats
from world.constants import POINTS_PER_PIG
from world.noise import FACTORS, MATERIALS
from world.scene import Bird, Scene

_MISREADING = np.array([0.7, 0.7, 0.7, 0.3, 1.0, 2.0])
"""The standard deviation that vision adds to each number of `effects`."""
_MOVED = 0.6
_WILD = 2.5
"""Standard deviations. A greater surprise is a misreading or a chance collapse, and counts as this."""
_FURTHEST = 3.0
_CAUTION = 0.75
"""The share of an observation that is taken, since a shot that is repeated tells the same again."""
_LEAST_SPREAD = 0.3


@dataclass(frozen=True, slots=True)
class Beliefs:
    """For each factor a normal distribution, in units of its first standard deviation."""

    means: tuple[float, ...] = (0.0,) * len(FACTORS)
    spreads: tuple[float, ...] = (1.0,) * len(FACTORS)

    def guess(self, chance: Random) -> list[float]:
        return list(map(chance.gauss, self.means, self.spreads))

    def after(self, bird: Bird, guesses: Sequence[Sequence[float]], simulated: Floats, real: Floats) -> Self:
        """`simulated` has the `effects` of the shot under each guess."""
        count, spreads = len(guesses), np.array(self.spreads)
        draws, deviations = np.array(guesses) - np.mean(guesses, axis=0), simulated - simulated.mean(axis=0)
        scatter = deviations.T @ deviations / count + np.diag(_MISREADING**2)
        whitening = np.linalg.inv(np.linalg.cholesky(scatter))
        surprise = (whitening @ (real - simulated.mean(axis=0))).clip(-_WILD, _WILD)
        links = (draws / draws.std(axis=0)).T @ (deviations @ whitening.T) / count
        # Most links are chance, of about this size; only what stands out from it is believed.
        links *= (1 - 1.5 / count / (links**2 + 1e-12)).clip(0)
        links[[it.bird not in (None, bird) for it in FACTORS]] = 0
        means = (self.means + _CAUTION * spreads * (links @ surprise)).clip(-_FURTHEST, _FURTHEST)
        explained = (_CAUTION * (links**2).sum(axis=1)).clip(0, 0.5)
        spreads = (spreads * np.sqrt(1 - explained)).clip(_LEAST_SPREAD)
        return replace(self, means=tuple(means.tolist()), spreads=tuple(spreads.tolist()))


def effects(before: Scene, after: Scene, points: int) -> Floats:
    """What broke of each material, the other points in thousands, and the bodies that have moved."""
    broken = [len(before.made_of(it)) - len(after.made_of(it)) for it in MATERIALS]
    then, now = (np.array([complex(it.x, it.y) for it in scene.bodies]) for scene in (before, after))
    moved = (np.abs(now[:, None] - then).min(axis=1) > _MOVED).sum()
    return np.array([*broken, (points - POINTS_PER_PIG * broken[-1]) / 1000, moved])

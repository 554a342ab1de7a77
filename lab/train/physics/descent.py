"""Fits constants to real outcomes by simultaneous perturbation.

One shot says little, and a rollout is mostly luck. So each trial moves all the constants at once, one way
and then the opposite way under the same luck, and a regression over many trials gives each one's slope.
"""

import functools
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch

import numpy as np

from lab.train.physics.loss import Example
from lab.workers import Mapper
from world.camera import Floats
from world.constants import Physics
from world.forecast import WorldModel
from world.noise import Noise
from world.tuning import constants_of, with_constants

Factor = Mapping[str, int]
"""Patterns of the constants that move as one, each with 1 if they grow with it and -1 if they shrink."""

_NUDGE = 0.2
"""Of a constant's logarithm, in a trial. A larger one favours physics in which little happens."""
_FURTHEST = 1.5
"""Nudges that a constant may move in one generation."""
_CURVATURE = 0.008
"""How much a slope is taken to change over one nudge. Measuring it would take far more trials."""
_NOISE = Noise(constants=0, strength=0.25)
"""The strengths stand in for the noise of the constants, which is slow to draw for each trial."""
_TRIALS_IN_A_JOB = 10


def descend(
    start: Physics,
    factors: Sequence[Factor],
    examples: Sequence[Example],
    mapper: Mapper,
    generations: int,
    trials: int,
    seed: int = 0,
) -> Physics:
    """Each generation has so many `trials`, of four rollouts for each shot of an example."""
    chance, place, places = random.Random(seed), np.zeros(len(factors)), []
    slopes, turns = np.zeros(len(factors)), np.zeros(len(factors))
    powers = np.array(
        [
            [sum(power for pattern, power in factor.items() if fnmatch(name, pattern)) for factor in factors]
            for name in constants_of(start)
        ]
    )
    # A level with many shots counts for more than one with few, but not in proportion.
    shots_at = Counter(id(it.scene) for it in examples)
    weights = [shots_at[id(it.scene)] ** -0.5 for it in examples]
    for _ in mapper.track(range(generations), generations, "generations"):
        signs = np.reshape(chance.choices((-1, 1), k=trials * len(factors)), (trials, -1))
        chosen = [
            (it, row, chance.getrandbits(30))
            for it, row in zip(chance.choices(examples, weights, k=trials), signs, strict=True)
        ]
        jobs = [chosen[at : at + _TRIALS_IN_A_JOB] for at in range(0, trials, _TRIALS_IN_A_JOB)]
        rises = np.concatenate(list(mapper(functools.partial(_rises, start, powers, place), jobs)))
        before, slopes = slopes, np.linalg.lstsq(signs, rises)[0]
        # Only what stands out from chance is believed, or a constant that does not matter would drift.
        slopes *= (1 - 2 * rises.var() / trials / (slopes**2 + 1e-12)).clip(0)
        turns += before * slopes < 0  # Kesten's rule: a constant that keeps turning back is near its best
        place = place - (slopes / _CURVATURE).clip(-_FURTHEST, _FURTHEST) / (1 + turns)
        places.append(place)
    # The slopes are noisy, so the late generations' mean is better than the last.
    return _moved(start, powers, np.mean(places[len(places) * 2 // 3 :], axis=0))


def _rises(
    start: Physics, powers: Floats, place: Floats, trials: Sequence[tuple[Example, Floats, int]]
) -> list[float]:
    def misfit(example: Example, at: Floats, seed: int) -> float:
        return example.misfit(WorldModel(_moved(start, powers, at), noise=_NOISE), seed)

    return [
        (misfit(it, place + signs, seed) - misfit(it, place - signs, seed)) / 2 for it, signs, seed in trials
    ]


def _moved(start: Physics, powers: Floats, place: Floats) -> Physics:
    scales = zip(constants_of(start).items(), np.exp(_NUDGE * powers @ place).tolist(), strict=True)
    return with_constants(start, {name: value * scale for (name, value), scale in scales if scale != 1})

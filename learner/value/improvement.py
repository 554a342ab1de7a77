"""What a value estimate is worth on one level, given our best score and how the level has really gone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from learner.value.model import ValueEstimate
from world.constants import POINTS_PER_UNUSED_BIRD

_SCORE_BLUR = 600.0
"""Even a win that is repeated scores this much more or less."""
_WRECKAGE_BLUR = 0.22
"""The same for wreckage that is still to come, as a share of it."""
_FIRST_SHIFT, _SHIFT_SPREAD = -0.5, 1.2
"""Levels are made to be hard, and hope that is too high does more harm than hope that is too low."""
_SHIFTS = np.linspace(-6, 3, 37)
_OVERLAP = 0.6
"""The weight of a position: those of one attempt share their ending."""
_FIRST_WRECKAGE = 15_000
"""As if so many points had already come out as promised."""
_NEAREST_MISS = 0.05
"""The most chance of a win that a miss stands for. Shots that do win now and then come first."""


class Gain(NamedTuple):
    points: float
    """By how much the level's best score is expected to rise."""
    chance: float
    """That it rises."""


class Continuation(NamedTuple):
    """What really followed a position."""

    estimate: ValueEstimate
    shots: int
    won: bool
    wreckage: float | None
    """Of the next shot, if it was seen."""


class ExpectedImprovement(NamedTuple):
    best: int = 0
    odds_shift: float = _FIRST_SHIFT
    wreckage_factor: float = 1.0

    def gain(self, estimate: ValueEstimate) -> Gain:
        """Only a level's best score counts, so a gamble that may beat it outranks a sure win that cannot."""
        score = float(estimate.points + POINTS_PER_UNUSED_BIRD * estimate.birds)
        at_once = self._of_win(score, _SCORE_BLUR)
        if not estimate.pigs:
            return at_once
        # A later win never counts for more than an earlier one, or a living pig would be an asset.
        # But to beat a best score, the next bird may have to wreck more than it is worth unused.
        win = Gain(math.inf, 1) if self.best else at_once
        points, chance, blur, cleared = 0.0, 0.0, _SCORE_BLUR, 0.0
        for odds, wreckage in zip(estimate.odds, estimate.wreckage, strict=True):
            score += self.wreckage_factor * wreckage - POINTS_PER_UNUSED_BIRD
            blur = math.hypot(blur, _WRECKAGE_BLUR * self.wreckage_factor * wreckage)
            win, within = min(win, self._of_win(score, blur)), _logistic(odds + self.odds_shift)
            points += (within - cleared) * win.points
            chance += (within - cleared) * win.chance
            cleared = within
        return Gain(points, chance)

    def _of_win(self, score: float, blur: float) -> Gain:
        """Scores scatter as a logistic distribution, whose expected excess has this closed form."""
        lead = (score - self.best) / blur
        excess = blur * (max(lead, 0) + math.log1p(math.exp(-abs(lead))))
        return Gain(excess, _logistic(lead))


def near_miss(with_bird_back: ValueEstimate) -> ValueEstimate:
    """A last bird's miss hints at a win close by, the more so the easier it is to clear what it left."""
    chance = _NEAREST_MISS * expit(with_bird_back.odds[0])
    return with_bird_back._replace(odds=(float(logit(chance)),), wreckage=(0.0,))


def learnt_improvement(best: int, continuations: Sequence[Continuation]) -> ExpectedImprovement:
    """With the posterior means of the level's own departures from the value model."""
    evidence = -(((_SHIFTS - _FIRST_SHIFT) / _SHIFT_SPREAD) ** 2) / 2
    promised = real = float(_FIRST_WRECKAGE)
    for estimate, shots, won, wreckage in continuations:
        odds = (-math.inf, *estimate.odds[:shots])
        before, within = expit(odds[-2] + _SHIFTS), expit(odds[-1] + _SHIFTS)
        evidence += _OVERLAP * np.log((within - before if won else 1 - within) + 1e-3)
        if wreckage is not None:
            promised, real = promised + estimate.wreckage[0], real + max(0, wreckage)
    return ExpectedImprovement(
        best, float(np.average(_SHIFTS, weights=np.exp(evidence - evidence.max()))), real / promised
    )


def _logistic(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2

"""From a study's leading shots to the one that is fired, with its reasons."""

from statistics import fmean
from typing import NamedTuple

from client.agent import Decision, Option
from client.agents.search.bandit import Arm
from client.agents.search.study import Study
from planner.ber.targets import Targets

_SHOWN = 10
_FEWEST_SAMPLES = 3


class Choice(NamedTuple):
    decision: Decision
    gain: float
    clear_chance: float
    study: Study
    arm: Arm

    @property
    def is_proven(self) -> bool:
        return len(self.arm.samples) >= _FEWEST_SAMPLES


def choose(study: Study, targets: Targets) -> Choice | None:
    """None if no simulation has come back."""
    arms = study.bandit.leaders(_SHOWN)
    if not arms:
        return None
    # The mean of one lucky rollout would only mislead.
    tested = (it for it in arms[1:] if len(it.samples) >= _FEWEST_SAMPLES)
    options = tuple(_option(study, arm, targets) for arm in (arms[0], *tested))
    decision = Decision(arms[0].shot, options[0], options, targets.tree, _reason(study, arms[0]))
    return Choice(decision, study.bandit.gain(arms[0]), options[0].clear_chance or 0, study, arms[0])


def _option(study: Study, arm: Arm, targets: Targets) -> Option:
    return Option(
        arm.shot,
        fmean(it.points for it in arm.samples),
        targets.target_of(arm.shot, study.question.scene.birds[0]),
        study.bandit.gain(arm),
        fmean(not it.estimate.pigs for it in arm.samples),
    )


def _reason(study: Study, arm: Arm) -> str:
    best = study.question.improvement.best
    goal = f"beat our best of {best:,}" if best else "clear the level"
    evidence = f"{study.rollouts:,} rollouts" + " and real shots like it" * (arm.real_weight > 0.5)
    chance = fmean(study.question.improvement.gain(it.estimate).chance for it in arm.samples)
    return f"It gains most, by {evidence}. The chance to {goal} is {chance:.0%}."

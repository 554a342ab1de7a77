"""From a study's leading shots to the one that is fired, with its reasons."""

from statistics import fmean
from typing import NamedTuple

from client.agent import Decision, Option
from client.agents.search.race import Runner
from client.agents.search.study import Study
from planner.targets import Targets

_SHOWN = 10
_FEWEST_SAMPLES = 3


class Choice(NamedTuple):
    decision: Decision
    gain: float
    clear_chance: float
    study: Study
    runner: Runner

    @property
    def is_proven(self) -> bool:
        return len(self.runner.samples) >= _FEWEST_SAMPLES


def choose(study: Study, targets: Targets) -> Choice | None:
    """None if no simulation has come back."""
    runners = study.race.leaders(_SHOWN)
    if not runners:
        return None
    # The mean of one lucky rollout would only mislead.
    tested = (it for it in runners[1:] if len(it.samples) >= _FEWEST_SAMPLES)
    options = tuple(_option(study, runner, targets) for runner in (runners[0], *tested))
    decision = Decision(runners[0].shot, options[0], options, targets.tree, _reason(study, runners[0]))
    return Choice(decision, study.race.gain(runners[0]), options[0].clear_chance or 0, study, runners[0])


def _option(study: Study, runner: Runner, targets: Targets) -> Option:
    return Option(
        runner.shot,
        fmean(it.points for it in runner.samples),
        targets.target_of(runner.shot, study.question.scene.birds[0]),
        study.race.gain(runner),
        fmean(not it.prospect.pigs for it in runner.samples),
    )


def _reason(study: Study, runner: Runner) -> str:
    best = study.question.stakes.best
    goal = f"beat our best of {best:,}" if best else "clear the level"
    evidence = f"{study.rollouts:,} rollouts" + " and real shots like it" * (runner.real_weight > 0.5)
    chance = fmean(study.question.stakes.gain(it.prospect).chance for it in runner.samples)
    return f"It gains most, by {evidence}. The chance to {goal} is {chance:.0%}."

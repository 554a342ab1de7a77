"""Trains the ensemble on recorded shots and on local play."""

from collections.abc import Callable, Sequence

from client.agents.ber import BerAgent
from lab.practice import practise
from lab.predicting import trace_shots
from lab.recorded_shots import RecordedShot
from learner.ensemble import Ensemble

_REFIT_EVERY = 200
"""Attempts."""


def train(
    ensemble: Ensemble,
    recorded: Sequence[RecordedShot] = (),
    local_shots: int = 0,
    seed: int | None = None,
    advance: Callable[[int], object] = lambda shots: None,
) -> None:
    """Changes `ensemble`, and tells `advance` of each few shots done."""
    for traced in trace_shots(recorded):
        if lesson := traced.lesson():
            ensemble.learn(lesson)
        advance(1)
    attempts = enumerate(practise(BerAgent(ensemble), seed), 1)
    while local_shots > 0:
        number, attempt = next(attempts)
        advance(min(local_shots, len(attempt.shots)))
        local_shots -= len(attempt.shots)
        if number % _REFIT_EVERY == 0:
            ensemble.fit_precisions()
    ensemble.fit_precisions()

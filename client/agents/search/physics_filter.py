"""Learns the game's constants from real shots, in the client's waits."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

import numpy as np

from client.agent import Outcome
from client.agents.search import jobs
from client.agents.search.jobs import Question
from client.workers import Job
from learner.beliefs import Beliefs, effects
from world.camera import Floats
from world.constants import Physics
from world.flight import Shot

_MOST_WAITING = 3
_FEWEST_SAMPLES = 20


@dataclass
class _Update:
    question: Question
    shot: Shot
    real: Floats
    asked: int = 0
    answered: int = 0
    guesses: list[Sequence[float]] = field(default_factory=list)
    simulated: list[Floats] = field(default_factory=list)


class PhysicsFilter:
    def __init__(self, physics: Physics, guesses: int, chance: Random) -> None:
        """Each real shot is simulated with that many `guesses`."""
        self.physics, self.beliefs, self.count = physics, Beliefs(), 0
        self._guesses, self._chance = guesses, chance
        self._waiting: deque[_Update] = deque(maxlen=_MOST_WAITING)

    def note(self, question: Question, outcome: Outcome) -> None:
        if outcome.after and outcome.after.pigs and outcome.points is not None:
            real = effects(outcome.before, outcome.after, outcome.points)
            self._waiting.append(_Update(question, outcome.shot, real))

    def jobs(self) -> Iterator[Job]:
        while self._waiting:
            update = self._waiting[0]
            count = min(jobs.rollouts_in_a_job(update.question.scene), self._guesses - update.asked)
            update.asked += count
            if update.asked == self._guesses:
                self._waiting.popleft()
            guesses = [self.beliefs.guess(self._chance) for _ in range(count)]
            work = partial(
                jobs.try_guesses, update.question, update.shot, guesses, self._chance.getrandbits(32)
            )
            yield Job(work, partial(self._take, update, guesses), count)

    def _take(self, update: _Update, guesses: list[list[float]], simulated: Sequence[Floats | None]) -> None:
        update.answered += len(guesses)
        for guess, result in zip(guesses, simulated, strict=True):
            if result is not None:
                update.guesses.append(guess)
                update.simulated.append(result)
        if update.answered == self._guesses and len(update.guesses) >= _FEWEST_SAMPLES:
            bird = update.question.scene.birds[0]
            self.beliefs = self.beliefs.after(bird, update.guesses, np.array(update.simulated), update.real)
            self.count += 1

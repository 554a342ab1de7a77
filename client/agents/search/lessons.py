"""Learns the game's constants from real shots, in the client's waits."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

import numpy as np

from client.agent import Outcome
from client.agents.search import jobs
from client.agents.search.crew import Job
from client.agents.search.jobs import Question
from learner.beliefs import Beliefs, effects
from world.camera import Floats
from world.constants import Physics
from world.flight import Shot

_MOST_WAITING = 3
_FEWEST_SAMPLES = 20


@dataclass
class _Lesson:
    question: Question
    shot: Shot
    real: Floats
    asked: int = 0
    answered: int = 0
    guesses: list[Sequence[float]] = field(default_factory=list)
    simulated: list[Floats] = field(default_factory=list)


class Lessons:
    def __init__(self, physics: Physics, guesses: int, chance: Random) -> None:
        """Each real shot is simulated with that many `guesses`."""
        self.physics, self.beliefs, self.count = physics, Beliefs(), 0
        self._guesses, self._chance = guesses, chance
        self._waiting: deque[_Lesson] = deque(maxlen=_MOST_WAITING)

    def note(self, question: Question, outcome: Outcome) -> None:
        if outcome.after and outcome.after.pigs and outcome.points is not None:
            real = effects(outcome.before, outcome.after, outcome.points)
            self._waiting.append(_Lesson(question, outcome.shot, real))

    def jobs(self) -> Iterator[Job]:
        while self._waiting:
            lesson = self._waiting[0]
            count = min(jobs.rollouts_in_a_job(lesson.question.scene), self._guesses - lesson.asked)
            lesson.asked += count
            if lesson.asked == self._guesses:
                self._waiting.popleft()
            guesses = [self.beliefs.guess(self._chance) for _ in range(count)]
            work = partial(
                jobs.try_guesses, lesson.question, lesson.shot, guesses, self._chance.getrandbits(32)
            )
            yield Job(work, partial(self._take, lesson, guesses), count)

    def _take(self, lesson: _Lesson, guesses: list[list[float]], simulated: Sequence[Floats | None]) -> None:
        lesson.answered += len(guesses)
        for guess, result in zip(guesses, simulated, strict=True):
            if result is not None:
                lesson.guesses.append(guess)
                lesson.simulated.append(result)
        if lesson.answered == self._guesses and len(lesson.guesses) >= _FEWEST_SAMPLES:
            bird = lesson.question.scene.birds[0]
            self.beliefs = self.beliefs.after(bird, lesson.guesses, np.array(lesson.simulated), lesson.real)
            self.count += 1

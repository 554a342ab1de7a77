"""What the agent keeps about one level: its aim there, how hard it is, and the search of its opening."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from client.agent import Attempt, Outcome
from client.agents.search import history
from client.agents.search.jobs import Question
from client.agents.search.lessons import Lessons
from client.agents.search.study import Study
from learner.stakes import Stakes
from planner.fitted_aim import FittedAim
from planner.search.settings import Modules
from world.camera import Floats
from world.flight import Shot
from world.scene import Scene
from world.tuning import constants_of

_TRAILS = 24
_STALE, _FEW_LESSONS = 1.5, 8
"""Rollouts are out of date once the lessons have grown by this factor, and so many more."""


class Notes:
    def __init__(self, opening: Scene, modules: Modules | None, lessons: Lessons, chance: Random) -> None:
        """Without `modules` there is no tree search, and only the outlook looks past a shot."""
        self.opening, self.modules = opening, modules
        self.stakes = Stakes()
        self.flight = self._first_flight = lessons.physics.flight
        self.opening_study: Study | None = None
        self._lessons, self._chance = lessons, chance
        self._trails: deque[tuple[float, Floats]] = deque(maxlen=_TRAILS)
        self._attempts: Sequence[Attempt] = ()
        self._lessons_at_study = lessons.count

    def correct_aim(self, outcome: Outcome) -> None:
        if outcome.trail and outcome.after:
            camera = outcome.after.camera  # it may shift by a pixel from one picture to the next
            self._trails.append((outcome.shot.angle, camera.to_metres(outcome.trail)))
            trails = ((angle, camera.to_pixels(dots).tolist()) for angle, dots in self._trails)
            self.flight = FittedAim(outcome.after, self._first_flight).fitted_to(trails).flight

    def catch_up(self, attempts: Sequence[Attempt], best: int) -> None:
        """With the attempts that have ended, and the lessons that were learnt, since the last call."""
        study, lessons = self.opening_study, self._lessons
        if (len(attempts), best) != (len(self._attempts), self.stakes.best):
            self._attempts, self.stakes = attempts, history.stakes_after(attempts, best)
            if study:
                self._inform(study, self._question(self.opening, 0))
        if study:
            study.question = replace(study.question, beliefs=lessons.beliefs)
            if lessons.count > _STALE * self._lessons_at_study + _FEW_LESSONS:
                self._lessons_at_study = lessons.count
                study.forget_most()

    def study(self, scene: Scene, points: int, hints: Sequence[Shot]) -> Study:
        question, worked = self._question(scene, points), history.what_worked(scene, self._attempts)
        study = Study(question, self.flight, [*worked, *hints], self._chance)
        self._inform(study, question)
        return study

    def _inform(self, study: Study, question: Question) -> None:
        study.renew(question, history.precedents(question, self._attempts))

    def _question(self, scene: Scene, points: int) -> Question:
        constants = constants_of(replace(self._lessons.physics, flight=self.flight))
        return Question(
            scene, points, self.stakes, tuple(constants.items()), self._lessons.beliefs, self.modules
        )

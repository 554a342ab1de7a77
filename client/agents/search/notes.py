"""What the agent keeps about one level: its aim there, how hard it is, and the search of its opening."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from client.agent import Attempt, Outcome
from client.agents.search import history
from client.agents.search.jobs import Question
from client.agents.search.study import Study
from learner.value.improvement import ExpectedImprovement
from planner.aim.fitted import FittedAim
from planner.mcts.settings import Modules
from world.camera import Floats
from world.constants import Physics
from world.flight import Shot
from world.scene import Scene
from world.tuning import constants_of

_TRAILS = 24
_SAME_GAIN = 0.02


class Notes:
    def __init__(self, opening: Scene, modules: Modules | None, physics: Physics, chance: Random) -> None:
        """Without `modules` there is no tree search, and only the value model looks past a shot."""
        self.opening, self.modules = opening, modules
        self.improvement = ExpectedImprovement()
        self.flight = physics.flight
        self.opening_study: Study | None = None
        self._physics, self._chance = physics, chance
        self._trails: deque[tuple[Shot, Floats]] = deque(maxlen=_TRAILS)
        self._attempts: Sequence[Attempt] = ()

    def correct_aim(self, outcome: Outcome) -> None:
        if outcome.trail and outcome.after:
            camera = outcome.after.camera  # it may shift by a pixel from one picture to the next
            self._trails.append((outcome.shot, camera.to_metres(outcome.trail)))
            trails = ((shot, camera.to_pixels(dots).tolist()) for shot, dots in self._trails)
            flight = FittedAim(outcome.after, self._physics.flight).fitted_to(trails).flight
            if abs(flight.pull_gain - self.flight.pull_gain) > _SAME_GAIN:
                self.opening_study = None  # its weak pulls were aimed and tried under a wrong law
            self.flight = flight

    def catch_up(self, attempts: Sequence[Attempt], best: int) -> None:
        """With the attempts that have ended since the last call."""
        if (len(attempts), best) != (len(self._attempts), self.improvement.best):
            self._attempts, self.improvement = attempts, history.improvement_after(attempts, best)
            if self.opening_study:
                self._inform(self.opening_study, self._question(self.opening, 0))

    def study(self, scene: Scene, points: int, hints: Sequence[Shot]) -> Study:
        question, worked = self._question(scene, points), history.what_worked(scene, self._attempts)
        study = Study(question, self.flight, [*worked, *hints], self._chance)
        self._inform(study, question)
        return study

    def _inform(self, study: Study, question: Question) -> None:
        study.renew(question, history.precedents(question, self._attempts))

    def _question(self, scene: Scene, points: int) -> Question:
        constants = constants_of(replace(self._physics, flight=self.flight))
        return Question(scene, points, self.improvement, tuple(constants.items()), self.modules)

"""What a shot will earn: the simulation's forecast, corrected by the real shots that it is told of."""

from learner.ber.correction import Correction, Estimate, SimulatedShot
from planner.aim.fitted import FittedAim
from planner.ber.targets import Targets
from world.flight import Shot
from world.forecast import ROLLOUTS, WorldModel
from world.layout import Layout
from world.scene import Bird, Scene


class Predictor:
    def __init__(self, model: WorldModel | None = None, correction: Correction | None = None) -> None:
        """By default with the team's physics, or else the shipped ones."""
        self.model = model or WorldModel()
        self.correction = correction or Correction()

    def estimate(
        self, scene: Scene, bird: Bird, shot: Shot, rollouts: int = ROLLOUTS, seed: int = 0
    ) -> Estimate:
        return self.correction.estimate(_simulated(self.model, scene, bird, shot, rollouts, seed))

    def learn(self, scene: Scene, bird: Bird, shot: Shot, points: float, rollouts: int = ROLLOUTS) -> None:
        """From one real shot, at once and in memory."""
        self.correction.learn(_simulated(self.model, scene, bird, shot, rollouts), points)


def _simulated(
    model: WorldModel, scene: Scene, bird: Bird, shot: Shot, rollouts: int, seed: int = 0
) -> SimulatedShot:
    target = Targets(scene, FittedAim(scene, model.physics.flight)).target_of(shot, bird)
    return SimulatedShot(bird, model.forecast(Layout(scene), bird, shot, rollouts, seed), target)

"""What a shot will earn: the simulation's forecast, with the ensemble's last word."""

from learner.ber.correction import Correction, Estimate, SimulatedShot
from learner.store.experience import Experience
from planner.aim.fitted import FittedAim
from planner.ber.targets import Targets
from world.flight import Shot
from world.forecast import WorldModel
from world.layout import Layout
from world.scene import Bird, Scene

ROLLOUTS = 24


class Predictor:
    def __init__(self, model: WorldModel | None = None, correction: Correction | None = None) -> None:
        """By default with the team's physics and weights, or else the shipped ones."""
        self.model = model or WorldModel(Experience().physics())
        self.correction = correction or Experience().ensemble().correction

    def estimate(
        self, scene: Scene, bird: Bird, shot: Shot, rollouts: int = ROLLOUTS, seed: int = 0
    ) -> Estimate:
        return self.correction.estimate(simulate_shot(self.model, scene, bird, shot, rollouts, seed))

    def learn(self, scene: Scene, bird: Bird, shot: Shot, points: float, rollouts: int = ROLLOUTS) -> None:
        """From one real shot, at once and in memory."""
        self.correction.learn(simulate_shot(self.model, scene, bird, shot, rollouts), points)


def simulate_shot(
    model: WorldModel, scene: Scene, bird: Bird, shot: Shot, rollouts: int, seed: int = 0
) -> SimulatedShot:
    target = Targets(scene, FittedAim(scene, model.physics.flight)).target_of(shot, bird)
    return SimulatedShot(bird, model.forecast(Layout(scene), bird, shot, rollouts, seed), target)

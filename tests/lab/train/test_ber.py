import random

from client.agents.ber import BerAgent
from client.agents.naive import NaiveAgent
from lab.levels.random_scenes import random_scene
from lab.practice.simulated_round import SimulatedRound
from lab.train.ber import train_locally
from learner.ber.ensemble import Ensemble
from planner.ber.tree import Kind, build_tree
from world.physics import Simulation
from world.scene import Bird
from world.tuning import shipped_physics


def test_generated_levels_stand_and_hold_every_bird_and_kind():
    chance = random.Random(0)
    scenes = [random_scene(chance) for _ in range(40)]
    assert {node.kind for scene in scenes for node in build_tree(scene)} == set(Kind)
    assert {bird for scene in scenes for bird in scene.birds} == set(Bird)
    for scene in scenes:
        with Simulation(scene, awake=True) as simulation:
            simulation.run(2)
            assert (simulation.points, simulation.is_still, bool(scene.pigs)) == (0, True, True)


def test_local_play_is_seeded_and_fits_the_precisions():
    first, second = Ensemble(), Ensemble()
    for ensemble in (first, second):
        train_locally(ensemble, shipped_physics(), 40, seed=5)
    assert first.shots >= 35
    assert first.precisions == second.precisions != Ensemble().precisions


def test_the_shipped_weights_beat_naive_at_first_sight():
    chance = random.Random("unseen")
    # The lead on one level is about 7,000 and scatters by 20,000, so over these it is 3.5 standard errors.
    scenes = [random_scene(chance) for _ in range(100)]

    def total(agent):
        game = SimulatedRound(agent, scenes, seed=1, variation=0, learns=False)
        return sum(game.attempt(level).score for level, _ in enumerate(scenes, 1))

    assert total(BerAgent()) > total(NaiveAgent(1))

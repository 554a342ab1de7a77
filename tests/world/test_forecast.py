import math
import random
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lab.levels.random_scenes import random_scene
from lab.levels.site import Site
from planner.aim.fitted import FittedAim
from planner.shots.positions import Position, ShotModel
from world.engines import STEP
from world.flight import Shot
from world.forecast import WorldModel
from world.layout import Layout
from world.noise import EXACT, Noise
from world.physics import Simulation
from world.scene import Bird, Body, Material, Shape
from world.tuning import shipped_physics


def test_a_sure_hit_a_graze_and_a_miss(site):
    site.put("small pig", 20, site.hill(19.9, 20.1, 8, slope=0))
    site.put("small pig", 55, site.hill(54, 56, 20, slope=0))
    scene = site.scene([Bird.RED])
    angle = FittedAim(scene).pulls_to(scene.camera.to_pixels((20, 8.7)))[0]
    forecasts = [WorldModel().forecast(Layout(scene), Bird.RED, Shot(angle + 0.002 * it)) for it in range(40)]
    hit, miss = forecasts[0], forecasts[-1]
    assert (hit.kill_chance, hit.pigs_left, hit.clear_chance) == (1, 1, 0)
    assert (miss.kill_chance, miss.pigs_left, miss.points, miss.spread) == (0, 2, 0, 0)
    assert any(0 < it.kill_chance < 1 and it.spread > 1000 for it in forecasts)


def test_the_same_seed_gives_the_same_forecast():
    layout = Layout(random_scene(random.Random(3)))
    first, again, other = (
        WorldModel().forecast(layout, Bird.BLUE, Shot(0.4, 1.2), 4, seed) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_the_search_and_the_forecast_make_the_same_rollouts(site):
    site.storey(25, 0, "1x4", "1x8", Material.WOOD)
    site.put("small pig", 25, 0)
    start, model, chance = Position(site.scene([Bird.RED])), WorldModel(), random.Random(7)
    shot = Shot(FittedAim(start.scene).pulls_to(start.scene.camera.to_pixels((23, 1.5)))[0])
    points = [it.points for it in model.rollouts(start.layout, start.scene.bird, shot, 6, seed=7)]
    assert points == [ShotModel(model).step(start, shot, chance).points for _ in range(6)]
    assert len(set(points)) > 1


def test_shots_with_one_seed_meet_the_same_luck():
    layout = Layout(random_scene(random.Random(3)))
    # A red bird ignores its tap.
    plain, tapped = (WorldModel().forecast(layout, Bird.RED, Shot(0.4, tap), 6) for tap in (0, 0.1))
    assert plain == tapped
    assert plain.spread > 0


@pytest.mark.parametrize("source", [None, "constants", "strength", "sling", "aim", "tap"])
def test_each_source_of_noise_varies_the_outcome_and_none_does_not(site, source):
    site.storey(25, 0, "1x4", "1x8", Material.STONE)
    scene, noise = site.scene([]), replace(EXACT, **{source: getattr(Noise(), source)} if source else {})
    shot = Shot(FittedAim(scene).pulls_to(scene.camera.to_pixels((23, 1.5)))[0], tap=0.8)
    rollouts = WorldModel(noise=noise).rollouts(Layout(scene), Bird.YELLOW, shot, 4)
    assert (len({tuple(it.bodies().values()) for it in rollouts}) > 1) is bool(source)


@pytest.mark.parametrize("bird", Bird)
def test_skipping_the_free_flight_changes_nothing(site, bird):
    site.put("large pig", 33, 0)
    scene, shot = site.scene([]), Shot(1.1, tap=2)
    with Simulation(scene) as quick, Simulation(scene) as slow:
        quick.play(bird, shot, aftermath=0)
        slow.launch(bird, shot)
        slow.run(shot.tap + slow.physics.flight.tap_delay)
        slow.tap()
        slow.run(quick.time - slow.time)
        assert quick.time > 2 - STEP
        for one, other in zip(quick.flying(), slow.flying(), strict=True):
            assert math.dist((one.x, one.y), (other.x, other.y)) < 0.02


place = st.sampled_from([-500, -3, 0, 0.001, 2, 10, 10.001, 500])
size = st.sampled_from([1e-9, 0.01, 0.5, 4, 300])
bodies = st.builds(
    Body,
    st.sampled_from(Material),
    st.sampled_from(Shape),
    place,
    place,
    size,
    size,
    st.floats(-7, 7),
    health=st.sampled_from([1e-9, 1]),
)


@given(
    st.lists(bodies, max_size=12),
    st.sampled_from(Bird),
    st.floats(-math.pi, math.pi),
    st.sampled_from([0, 0.001, 0.5, 60]),
)
@example(
    [
        Body(Material.WOOD, Shape.RECTANGLE, -3, -3, 0.5, 0.5, health=1e-9),
        Body(Material.WOOD, Shape.BALL, 2, 10, 300, 1e-9, 1.0, health=1e-9),
        Body(Material.PROP, Shape.BALL, 0.001, 2, 1e-9, 1e-9, health=1e-9),
    ],
    Bird.RED,
    0.0,
    0,
)
@pytest.mark.parametrize("world", ["own", "other"])
def test_no_scene_is_too_degenerate(world, bodies, bird, angle, tap):
    layout = Layout(replace(Site().scene([]), bodies=tuple(bodies) * 2))
    model = WorldModel(shipped_physics(world), guesses=1)
    assert 0 <= model.forecast(layout, bird, Shot(angle, tap), rollouts=1).points < 1e6

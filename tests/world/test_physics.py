import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from lab.levels.site import Site
from lab.shots.recorded import read_shots
from world.camera import PixelBox
from world.catalogue import FORMS
from world.constants import Physics
from world.engines import STEP
from world.flight import Shot, shot_from_release
from world.geometry import convex_parts, own_outline
from world.noise import guessed_physics
from world.physics import Simulation
from world.scene import Bird, Body, Material, Shape

LEVEL = Shot(0)
"""Passes x = 10 at a height of about 3 m."""


PHYSICS = Physics()


@pytest.fixture(autouse=True, params=[2, 3])
def engine(request, monkeypatch):
    monkeypatch.setitem(globals(), "PHYSICS", Physics(engine=request.param))


def played(scene, bird, shot):
    with Simulation(scene, PHYSICS) as simulation:
        simulation.play(bird, shot)
        return simulation.points, simulation.bodies()


def post(material, form="1x8"):
    site = Site()
    site.put(form, 10, 0, material, upright=True)
    return site.scene([])


def speed_of(simulation):
    (before,) = simulation.flying()
    simulation.run(STEP)
    (after,) = simulation.flying()
    return math.hypot(after.x - before.x, after.y - before.y) / STEP


def test_a_pig_is_worth_5000_and_its_strength(site):
    site.put("medium pig", 10, site.hill(9, 11, 2.2, slope=0))
    assert played(site.scene([]), Bird.RED, LEVEL) == (5100, {})


def test_a_broken_block_is_worth_500_and_its_strength():
    assert played(post(Material.ICE), Bird.RED, LEVEL) == (500 + 470, {})


@pytest.mark.parametrize(
    ("bird", "material"),
    [(Bird.BLUE, Material.ICE), (Bird.YELLOW, Material.WOOD), (Bird.BLACK, Material.STONE)],
)
def test_each_bird_breaks_its_own_material_where_red_does_not(bird, material):
    def breaks_at_once(bird):
        with Simulation(post(material, "1x10"), PHYSICS) as simulation:
            simulation.launch(bird, LEVEL)
            simulation.run(0.6)
            return not simulation.bodies()

    assert breaks_at_once(bird)
    assert not breaks_at_once(Bird.RED)


def test_a_bird_goes_on_through_what_it_breaks():
    with Simulation(post(Material.ICE), PHYSICS) as simulation:
        simulation.launch(Bird.BLACK, LEVEL)
        simulation.run(0.9)
        assert simulation.flying()[0].x > 13


def test_a_roof_falls_when_its_post_breaks_even_across_a_gap(site):
    top = site.put("1x8", 10, 0, Material.ICE, upright=True)
    site.put("2x2", 10, top + 0.08, Material.STONE)
    _, bodies = played(site.scene([]), Bird.BLACK, Shot(-0.1, tap=0))
    assert bodies[1].y < 1


def test_tnt_kills_a_pig_that_the_bird_cannot_reach(site):
    site.put("tnt", 10, site.hill(9, 11, 2.2, slope=0))
    site.hill(11.2, 11.6, 8, slope=0)
    site.put("small pig", 12.5, 0)
    scene = site.scene([])
    assert played(scene, Bird.RED, LEVEL)[1] == {}
    assert played(replace(scene, bodies=scene.pigs), Bird.RED, LEVEL)[0] == 0


@pytest.mark.parametrize(("bird", "tap"), [(Bird.RED, 0), (Bird.BLUE, 0), (Bird.YELLOW, 0.1)])
def test_no_bird_passes_through_a_plank_that_it_does_not_break(bird, tap):
    for centimetres in range(0, 100, 4):
        site = Site()
        site.put("1x10", 9 + centimetres / 100, 0, Material.STONE, upright=True)
        with Simulation(site.scene([]), PHYSICS) as simulation:
            simulation.play(bird, Shot(0, tap), aftermath=0)
            assert simulation.points > 0
            assert simulation.flying()[0].x < simulation.bodies()[0].x


def test_a_tap_splits_blue_and_speeds_up_yellow_but_only_once(site):
    with Simulation(site.scene([]), PHYSICS) as simulation:
        simulation.launch(Bird.BLUE, Shot(0.6))
        for _ in range(2):
            simulation.run(0.3)
            simulation.tap()
        assert len({bird.y for bird in simulation.flying()}) == 3
    with Simulation(site.scene([]), PHYSICS) as simulation:
        simulation.launch(Bird.YELLOW, Shot(0.6))
        simulation.run(1)
        assert speed_of(simulation) < 21
        simulation.tap()
        assert speed_of(simulation) == pytest.approx(30.5, abs=1)


def test_a_tap_after_the_first_contact_does_nothing():
    with Simulation(post(Material.STONE), PHYSICS) as simulation:
        simulation.launch(Bird.BLUE, LEVEL)
        simulation.run(0.7)
        simulation.tap()
        assert len(simulation.flying()) == 1


@pytest.mark.parametrize(("tap", "killed"), [(1.35, True), (0, False)])
def test_the_egg_drops_straight_down(site, tap, killed):
    site.put("small pig", 20, 0)
    assert (played(site.scene([]), Bird.WHITE, Shot(math.pi / 4, tap))[1] == {}) is killed


def test_the_black_bird_explodes_on_a_tap_or_by_its_fuse(site):
    site.hill(10, 10.5, 9, slope=0)
    site.put("small pig", 11.5, 0)
    assert played(site.scene([]), Bird.BLACK, Shot(0, tap=0.6))[1] == {}
    with Simulation(site.scene([]), PHYSICS) as simulation:
        simulation.play(Bird.BLACK, LEVEL, aftermath=PHYSICS.black_fuse - 0.3)
        assert simulation.bodies()[0].x == pytest.approx(11.5)
        simulation.run(0.8)
        assert simulation.bodies()[0].x > 12.5
    assert played(site.scene([]), Bird.RED, LEVEL)[1][0].x == pytest.approx(11.5)


def test_a_blast_pushes_a_body_half_as_hard_at_twice_the_distance(site):
    def speed_at(distance):
        ball = FORMS["large ball"].body(Material.STONE, 0, 0)
        with Simulation(site.scene([]), PHYSICS) as empty:
            empty.launch(Bird.BLACK, Shot(1))
            empty.run(1)
            (bird,) = empty.flying()
        scene = replace(site.scene([]), bodies=(replace(ball, x=bird.x + distance, y=bird.y),))
        with Simulation(scene, PHYSICS) as simulation:
            simulation.launch(Bird.BLACK, Shot(1))
            simulation.run(1)
            simulation.tap()
            simulation.run(0.5)
            return simulation.bodies()[0].x - scene.bodies[0].x

    assert speed_at(3) == pytest.approx(2 * speed_at(6), rel=0.01)
    assert speed_at(6) > 0.5
    assert speed_at(9) == pytest.approx(0, abs=1e-4)


def test_a_blast_throws_no_block_through_a_thin_wall():
    for centimetres in range(0, 100, 10):
        site, wall = Site(), 17 + centimetres / 100
        site.hill(wall, wall + 0.5, 30, slope=0)
        site.put("small ball", 13.5, site.hill(13, 14, 2, slope=0), Material.ICE)
        with Simulation(site.scene([]), PHYSICS) as simulation:
            simulation.launch(Bird.BLACK, LEVEL)
            simulation.run(0.57)
            simulation.tap()
            farthest = 0
            for _ in range(12):
                simulation.step()
                farthest = max([farthest, *(ball.x for ball in simulation.bodies().values())])
            assert 14.5 < farthest < wall


def test_a_body_with_no_health_left_breaks_at_the_next_blow():
    scene = post(Material.STONE)
    assert played(replace(scene, bodies=(replace(scene.bodies[0], health=0),)), Bird.RED, LEVEL) == (500, {})


def test_a_weld_keeps_its_angle_until_its_holder_breaks(site):
    holder = replace(FORMS["1x8"].body(Material.ICE, 10, 3, math.pi / 2), welds=(0, 1))
    held = replace(FORMS["1x8"].body(Material.STONE, 10, 8, -1), welds=(1,))
    with Simulation(replace(site.scene([]), bodies=(holder, held)), PHYSICS, awake=True) as simulation:
        simulation.run(1)
        assert (simulation.bodies()[1].y, simulation.bodies()[1].angle) == pytest.approx((8, -1), abs=0.1)
        simulation.launch(Bird.RED, LEVEL)
        simulation.run(1.3)
        assert simulation.bodies()[1].y < 7


def test_a_shot_repeats_exactly_and_varied_physics_changes_it():
    scene = post(Material.STONE)

    def result(physics):
        with Simulation(scene, physics) as simulation:
            simulation.play(Bird.RED, LEVEL, aftermath=0.5)
            return simulation.bodies()

    assert (
        result(PHYSICS) == result(PHYSICS) != result(next(guessed_physics(PHYSICS, 1, 1.0, random.Random(0))))
    )


def test_worlds_are_freed(site):
    kept = []
    for _ in range(300):
        with Simulation(site.scene([]), PHYSICS) as simulation:
            kept.append(simulation)
            simulation.play(Bird.RED, LEVEL, aftermath=0.1)
    assert all(simulation.time > 0 for simulation in kept)


corner = st.tuples(*[st.sampled_from([-2, -0.001, 0, 0.001, 0.5, 2])] * 2)


@given(st.lists(st.lists(corner, min_size=3, max_size=12), max_size=4))
def test_degenerate_outlines_are_survived(outlines):
    bodies = tuple(Body(Material.WOOD, Shape.POLYGON, 10, 3, 4, 4, corners=tuple(it)) for it in outlines)
    hills = tuple(tuple((x + 14, y) for x, y in it) for it in outlines)
    _, after = played(replace(Site().scene([]), bodies=bodies, hills=hills), Bird.BLACK, LEVEL)
    assert all(math.isfinite(body.x + body.y) for body in after.values())


def test_a_hollow_block_is_a_frame():
    parts = convex_parts(own_outline(FORMS["hollow square"].body(Material.WOOD, 0, 0)), hollow=True)
    frame = shapely.union_all([shapely.Polygon(part) for part in parts])
    assert frame.contains(shapely.Point(0.9, 0.9))
    assert not frame.contains(shapely.Point(0, 0))


def test_flights_follow_the_real_trails_of_level_1(real_game, site):
    sling = PixelBox(185, 317, 17, 66)
    camera = replace(site.scene([]).camera, pixels_per_metre=83 / 6.65)
    scene = replace(site.scene([]), camera=camera, sling=camera.box_to_metres(sling))
    trails = json.loads((real_game / "trails.json").read_text())
    afters = [line.split(",")[4] for line in (real_game / "shots.csv").read_text().splitlines()[1:]]
    misses = []
    for recorded, after in zip(read_shots(real_game / "shots.csv"), afters, strict=True):
        if after.startswith("after/01-") and after in trails:
            drag, path = recorded.drag, []
            with Simulation(scene) as simulation:
                simulation.launch(Bird.RED, shot_from_release(scene, (drag.x + drag.dx, drag.y + drag.dy)))
                while (bird := simulation.free_flight()) is not None:
                    path.append((bird.real, bird.imag))
                    simulation.step()
            misses.append(
                shapely.LineString(camera.to_pixels(path)).distance(shapely.Point(trails[after][-1]))
            )
    assert len(misses) > 20
    assert np.median(misses) < 4

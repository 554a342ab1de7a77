import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from planner.aim.fitted import FittedAim
from world.flight import Shot
from world.physics import Simulation
from world.scene import Bird
from world.tuning import shipped_physics, with_constants


def flown(scene, angle, physics=None):
    path = []
    with Simulation(scene, physics) as simulation:
        simulation.launch(Bird.RED, Shot(angle))
        while (bird := simulation.free_flight()) is not None:
            path.append((bird.real, bird.imag))
            simulation.step()
    return scene.camera.to_pixels(path)


def miss(path, target):
    return shapely.LineString(path).distance(shapely.Point(target))


@pytest.mark.parametrize("target", [(500, 370), (600, 250), (720, 340)])
def test_both_arcs_pass_through_the_target(site, target):
    scene = site.scene([Bird.RED])
    low, high = FittedAim(scene).pulls_to(target)
    assert max(miss(flown(scene, pull), target) for pull in (low, high)) < 0.2


def test_what_is_behind_out_of_range_or_too_steep_for_the_bird_has_no_arc(site):
    red, white = (FittedAim(site.scene([bird])) for bird in (Bird.RED, Bird.WHITE))
    assert red.pulls_to((100, 370)) == red.pulls_to((830, 150)) == []
    assert (len(red.pulls_to((520, 370))), len(white.pulls_to((520, 370)))) == (2, 1)


def test_a_tap_finds_the_bird_where_it_was_meant_to(site):
    aim = FittedAim(site.scene([Bird.WHITE]))
    assert aim.column_at(0.7, aim.tap_ms(0.7, 600, 100) / 1000) == pytest.approx(600, abs=0.2)
    assert aim.tap_ms(0.7, 600, 0) == 0


def test_trails_refine_the_aim_and_a_wrong_trail_does_not(site):
    scene, target = site.scene([Bird.RED]), (700, 360)
    flight = shipped_physics().flight
    true = with_constants(
        shipped_physics(), {"flight.speed": flight.speed + 0.03, "flight.pivot_up": flight.pivot_up + 0.08}
    )
    aim = FittedAim(scene)
    refined = aim.calibrated(0.6, flown(scene, 0.6, true)[10:-5:4])
    before, after = (miss(flown(scene, it.pulls_to(target)[0], true), target) for it in (aim, refined))
    assert after < before / 2
    assert refined.moved_to(replace(scene, birds=())).flight == refined.flight
    assert (
        aim.calibrated(math.radians(50), flown(scene, 0.6)[10::4])
        == aim
        == aim.calibrated(0.6, np.empty((0, 2)))
    )


def test_errors_of_aim_average_out_over_many_trails(site):
    scene, chance = site.scene([Bird.RED]), np.random.default_rng(1)
    speed = shipped_physics().flight.speed + 0.1
    true = with_constants(shipped_physics(), {"flight.speed": speed})
    trails = [(Shot(pull), flown(scene, chance.normal(pull, 0.002), true)[5:-5:3]) for pull in (0.3, 1.1) * 8]
    assert FittedAim(scene).fitted_to(trails).flight.speed == pytest.approx(speed, abs=0.015)

import itertools
import math
from random import Random

import numpy as np
import pytest

from planner.aim.fitted import STEEPEST_DEGREES
from planner.shots.positions import Position, ShotModel
from planner.shots.sampling import ShotSampler
from world.flight import coast, leave_sling
from world.forecast import WorldModel
from world.scene import Bird
from world.tuning import shipped_physics


def sampled(scene, count=200):
    return list(itertools.islice(ShotSampler(scene, shipped_physics().flight).shots(Random(1)), count))


@pytest.mark.parametrize("bird", Bird)
def test_it_covers_both_arcs_and_never_outdoes_the_sling(site, bird):
    site.put("small pig", 35, 0)
    shots = sampled(site.scene([bird]))
    degrees = np.degrees([it.angle for it in shots])
    assert degrees.min() < 20 < 60 < degrees.max() < STEEPEST_DEGREES[bird] + 0.1
    assert any(it.tap for it in shots) is (bird is not Bird.RED)


def test_eggs_are_dropped_over_the_structure(site):
    site.put("small pig", 35, 0)
    scene, flight = site.scene([Bird.WHITE]), shipped_physics().flight
    drops = [
        coast(leave_sling(scene.pivot, it, flight), it.tap + flight.tap_delay)
        for it in sampled(scene)
        if it.tap
    ]
    assert np.mean([abs(it.position.real - 35) < 4 for it in drops]) > 0.9


def test_a_yellow_bird_reaches_a_pig_beyond_the_slings_range(site):
    site.put("large pig", 60, 8)
    site.slab(57, 63, 0, 8)
    start, model = Position(site.scene([Bird.YELLOW])), ShotModel(WorldModel())
    assert any(not model.step(start, shot, Random(1)).scene.pigs for shot in sampled(start.scene, 60))


def test_a_pig_behind_the_sling_does_not_stall_it(site):
    site.put("small pig", -10, 0)
    assert all(math.isfinite(it.angle) for it in sampled(site.scene([Bird.WHITE]), 20))

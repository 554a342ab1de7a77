import itertools
import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from client import events
from client.round.drag import drag_for
from fowlplay import BerAgent, Bird, FittedAim, SearchAgent, Shot, load_picture, plain_shot, qualify, see
from planner.shots.positions import Position, ShotModel
from planner.shots.sampling import ShotSampler
from tests.support import Heard
from world.flight import path_of, shot_from_release
from world.forecast import WorldModel
from world.tuning import shipped_physics, with_constants

FLIGHT = shipped_physics().flight


def sampled(scene):
    return list(itertools.islice(ShotSampler(scene, FLIGHT).shots(Random(1)), 60))


def test_no_full_pull_wins_the_level_and_the_first_candidate_does(near_pig):
    start, model = Position(near_pig.scene), ShotModel(WorldModel())
    assert all(model.step(start, Shot(math.radians(it)), Random(1)).scene.pigs for it in range(-20, 75, 2))
    assert any(not model.step(start, sampled(start.scene)[0], Random(it)).scene.pigs for it in range(4))


def test_a_pig_that_a_full_pull_reaches_gets_no_weaker_one(site):
    site.put("small pig", 40, 0)
    site.slab(33, 35, 0, 8)
    scene = site.scene([Bird.RED])
    assert {it.power for it in (*sampled(scene), plain_shot(scene))} == {1}


@pytest.mark.parametrize("bird", Bird)
def test_weak_pulls_and_those_near_them_are_just_what_the_drag_sends(near_pig, bird):
    scene, chance = replace(near_pig.scene, birds=(bird,)), Random(1)
    weak = [it for it in sampled(scene) if it.power < 1]
    near = [ShotSampler(scene, FLIGHT).near(weak[0], chance) for _ in range(20)]
    assert len({(it.angle, it.power) for it in near}) > 4
    for shot in (*weak, *near, plain_shot(scene)):
        drag = drag_for(shot, scene)
        sent = shot_from_release(scene, (drag.x + drag.dx, drag.y + drag.dy))
        assert shot.power < 1
        assert (sent.angle, sent.power) == pytest.approx((shot.angle, shot.power), abs=0.001)


@pytest.mark.parametrize("gain", [0.8, 1.25])
def test_one_trail_gives_the_gain_despite_an_error_of_aim_and_another_shots_does_not(near_pig, gain):
    scene, shot = near_pig.scene, Shot(1.0, power=0.6)
    path = path_of(scene.pivot, Bird.RED, replace(shot, angle=1.05), replace(FLIGHT, pull_gain=gain))
    trail, aim = np.rint(scene.camera.to_pixels(path[8::4])), FittedAim(scene)
    fitted = aim.fitted_to([(shot, trail)]).flight
    assert (fitted.pull_gain, fitted.speed) == (pytest.approx(gain, rel=0.01), FLIGHT.speed)
    assert aim.fitted_to([(replace(shot, angle=0.5), trail), (shot, trail[:3])]) == aim


def test_a_real_slow_lob_is_seen_and_its_pig_gets_a_weak_pull(real_game):
    before, after = (see(load_picture(real_game / f"other-levels/11-{it}.png")) for it in (1, 2))
    assert plain_shot(before.scene).power < 0.7
    assert len(after.trail) > 20
    assert after.trail[-1] == pytest.approx((228, 349), abs=2)


async def played(agent, levels):
    heard = Heard()
    result = await qualify(agent, levels, 2, seed=1, variation=0, listeners=[heard])
    return result, [it.outcome for it in heard.of(events.Scored)]


async def test_ber_wins_it_in_a_round(near_pig):
    result, outcomes = await played(BerAgent(), [near_pig])
    assert result.total > 15_000
    assert outcomes[0].shot.power < 1


@pytest.mark.parametrize("gain", [0.85, 1.2])
async def test_search_misses_under_a_wrong_law_and_hits_after_the_trail(near_pig, monkeypatch, gain):
    true = with_constants(shipped_physics(), {"flight.pull_gain": gain})
    monkeypatch.setattr("lab.practice.qualify.shipped_physics", lambda world: true)
    result, (first, second, again, *_) = await played(SearchAgent(0.1, cores=0, seed=1), [near_pig])
    assert first.points < 5000 <= min(second.points, again.points)
    assert result.total > 15_000

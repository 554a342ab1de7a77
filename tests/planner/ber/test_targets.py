import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.levels.random_scenes import random_scene
from planner.aim.official import Trajectories
from planner.aim.plain import plain_shot
from planner.ber.targets import Targets
from planner.ber.tree import Kind
from world.flight import Shot
from world.physics import Simulation
from world.scene import Bird, Material


def by_kind(site, bird=Bird.RED):
    return {candidate.kind: candidate for candidate in Targets(site.scene([bird])).candidates(bird)}


def kills_a_pig(scene, bird, shot):
    with Simulation(scene) as simulation:
        simulation.play(bird, shot)
        return simulation.pigs_left < len(scene.pigs)


@pytest.mark.parametrize("bird", Bird)
def test_every_bird_kills_a_pig_in_the_open_with_a_direct_shot(site, bird):
    site.put("medium pig", 30, 0)
    pig = by_kind(site, bird)[Kind.PIG]
    assert pig.shot.angle < 0.8
    assert pig.features.distance == 0
    assert kills_a_pig(site.scene([bird]), bird, pig.shot)


def test_a_hill_forces_the_high_arc_and_a_cave_allows_none(site, safe_pig):
    site.hill(24, 25, 8, slope=0.1)
    site.put("medium pig", 34, 0)
    pig = by_kind(site)[Kind.PIG]
    assert pig.shot.angle > 1
    assert kills_a_pig(site.scene([]), Bird.RED, pig.shot)
    for bird in (Bird.RED, Bird.WHITE):
        assert Kind.PIG not in {it.kind for it in Targets(safe_pig.scene).candidates(bird)}


def test_shelter_rules_out_a_block_but_only_marks_a_pig_or_tnt(site):
    site.put("1x1", 29, 0, Material.ICE)
    site.put("small pig", 30.5, 0)
    site.storey(30, 0, "1x8", "1x10", Material.STONE)
    site.put("tnt", 24, 0)
    site.storey(24, 0, "1x4", "1x8", Material.STONE)
    found = by_kind(site)
    assert set(found) == {Kind.STONE, Kind.PIG, Kind.TNT}
    assert 0.2 < found[Kind.PIG].features.distance < 1
    assert found[Kind.TNT].features.distance > 0


def test_past_the_last_pig_only_rolling_things_count_and_out_of_range_nothing(site):
    site.put("small pig", 25, 0)
    site.put("2x2", 32, 0, Material.ICE)
    site.put("large ball", 38, 0, Material.STONE)
    site.put("large ball", 59.5, site.hill(59, 60, 8, slope=0), Material.WOOD)
    assert set(by_kind(site)) == {Kind.PIG, Kind.ROLLING_STONE}


@pytest.mark.parametrize(
    ("bird", "behind_hill", "percent"),
    [
        (Bird.RED, False, 0),
        (Bird.BLACK, False, 0),
        (Bird.BLUE, False, 75),
        (Bird.YELLOW, False, 90),
        (Bird.YELLOW, True, 95),
        (Bird.WHITE, False, 100),
    ],
)
def test_the_tap_of_each_bird(site, bird, behind_hill, percent):
    site.put("medium pig", 34, 0)
    if behind_hill:
        site.hill(24, 25, 8, slope=0.1)
    pig = by_kind(site, bird)[Kind.PIG]
    assert (
        pig.shot.tap == Trajectories.of(site.scene([])).tap_ms(pig.shot.angle, pig.point[0], percent) / 1000
    )


def test_a_tap_comes_before_the_shelter_not_before_the_pig(site):
    site.put("medium pig", 34, 0)
    in_the_open = by_kind(site, Bird.YELLOW)[Kind.PIG].shot
    site.put("1x10", 31, 0, Material.WOOD, upright=True)
    site.put("1x10", 33, 12, Material.WOOD)
    site.put("1x10", 28, 12, Material.WOOD)
    sheltered = by_kind(site, Bird.YELLOW)[Kind.PIG].shot
    assert sheltered.angle == in_the_open.angle
    assert sheltered.tap < in_the_open.tap


def test_the_white_bird_aims_above_what_has_nothing_on_it(site):
    site.put("small pig", 30, 0)
    site.put("2x2", 30, site.storey(30, 0, "1x4", "1x8", Material.WOOD), Material.ICE)
    targets = Targets(site.scene([]))
    (drop,) = targets.candidates(Bird.WHITE)
    top = targets.tree[drop.node]
    assert (drop.kind, drop.point[0]) == (Kind.ICE, top.centre[0])
    assert drop.point[1] < top.top - 20


@pytest.mark.parametrize("bird", [Bird.RED, Bird.WHITE])
def test_any_shot_is_traced_to_what_it_meets(site, bird):
    site.put("1x8", 20, 0, Material.WOOD, upright=True)
    site.put("medium pig", 34, 0)
    targets = Targets(site.scene([]))
    assert len(targets.candidates(bird)) == 2
    for candidate in targets.candidates(bird):
        traced = targets.target_of(candidate.shot, bird)
        assert (traced.node, traced.features) == (candidate.node, candidate.features)
    assert [targets.target_of(Shot(angle), bird) for angle in (0.8, 2.5, -1.5)] == [None] * 3


@given(st.integers(0, 10**6), st.sampled_from(Bird))
def test_a_generated_level_always_has_a_forward_shot_and_one_candidate_a_node(seed, bird):
    scene = random_scene(random.Random(seed))
    candidates = Targets(scene).candidates(bird)
    assert len({candidate.node for candidate in candidates}) == len(candidates)
    assert all(-0.5 < shot.angle < 1.4 for shot in [plain_shot(scene), *(it.shot for it in candidates)])

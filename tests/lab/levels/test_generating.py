import random
from dataclasses import replace

import pytest

from arena.level_files import Deception, Difficulty, level_of, load_levels
from lab.levels.generating import deception_of, is_readable, quick_level
from lab.levels.proving import is_winnable, prove, wins
from lab.levels.tricks import has_trick
from planner.shots.positions import Position
from world.flight import Shot
from world.geometry import outline
from world.noise import AIM_AND_TAP
from world.scene import Bird, Material
from world.settling import stands
from world.tuning import shipped_physics


@pytest.fixture(scope="module")
def competition():
    return load_levels("competition")


def first_with(levels, deception):
    return next(level for level in levels if level.deception is deception)


@pytest.mark.parametrize("difficulty", [Difficulty.EASY, Difficulty.COMPETITION])
def test_a_bundled_set_is_varied_and_in_the_official_visions_view(difficulty):
    levels = load_levels(difficulty)
    assert len(levels) == 24
    assert all(level.difficulty is difficulty and level.solution for level in levels)
    assert {bird for level in levels for bird in level.scene.birds} == set(Bird)
    assert {"tnt", "large ball"} <= {body.form for level in levels for body in level.scene.bodies}
    for scene in (level.scene for level in levels):
        assert 3 <= len(scene.birds) <= 5
        for body in scene.bodies:
            columns, rows = scene.camera.to_pixels(outline(body)).T
            assert scene.camera.box_to_pixels(scene.sling).x + 100 < columns.min() < columns.max() < 790
            assert rows.min() > 96


@pytest.mark.parametrize("difficulty", Difficulty)
def test_a_quick_level_is_playable_stands_and_repeats_with_its_seed(difficulty):
    scenes = [quick_level(difficulty, seed) for seed in range(8)]
    assert len(set(scenes)) == 8
    assert quick_level(difficulty, 5) == scenes[5]
    for scene in scenes:
        assert stands(level_of("quick", scene).scene)
        assert 3 <= len(scene.birds) <= 5


def test_finals_have_what_the_real_ones_have():
    scenes = [quick_level(Difficulty.FINALS, seed) for seed in range(60)]
    lifts = [scene.sling.top - scene.sling.height for scene in scenes]
    assert min(lifts) < 0.5 < 8 < max(lifts)
    assert min(len(scene.blocks) for scene in scenes) < 35 < 75 < max(len(scene.blocks) for scene in scenes)
    assert {bird for scene in scenes for bird in scene.birds} == set(Bird)
    assert any(scene.tnt for scene in scenes)
    assert any(pig.x > max(block.x for block in scene.blocks) for scene in scenes for pig in scene.pigs)
    assert any(all(x > 15 and y > 2 for x, y in hill) for scene in scenes for hill in scene.hills)


def test_any_eight_levels_in_a_row_have_two_deceptive_ones(competition):
    for seed in range(3):
        kinds = [deception_of(Difficulty.COMPETITION, seed, number) for number in range(1, 25)]
        assert {sum(map(bool, kinds[start : start + 8])) for start in range(17)} == {2}
    assert {level.deception for level in competition} == {None, *Deception}


@pytest.mark.parametrize("name", ["easy", "competition"])
def test_every_bundled_level_stands_and_its_proof_wins(name):
    levels = load_levels(name)
    assert [it.name for it in levels if not stands(it.scene)] == []
    assert [it.name for it in levels if not wins(it.scene, it.solution, shipped_physics())] == []


@pytest.mark.parametrize("number", range(8))
def test_a_starter_level_can_be_won(number):
    start, chance = Position(load_levels("starter")[number].scene), random.Random(0)
    assert any(is_winnable(start, shipped_physics(), (), chance) for _ in range(3))


@pytest.mark.parametrize("deception", [None, *Deception])
def test_a_bundled_level_is_readable_and_does_not_win_itself(competition, deception):
    level = first_with(competition, deception)
    assert is_readable(level.scene)
    assert not wins(level.scene, [Shot(3.0)] * 5, shipped_physics())


def test_a_proof_survives_errors_that_it_never_saw(lone_pig):
    shots = prove(Position(lone_pig.scene), shipped_physics(), random.Random(0))
    chance = random.Random(1)
    trials = [[AIM_AND_TAP.of_shot(shot, chance) for shot in shots] for _ in range(10)]
    assert all(wins(lone_pig.scene, trial, shipped_physics()) for trial in trials)


def test_a_level_that_cannot_be_won_gets_no_proof(safe_pig):
    assert prove(Position(safe_pig.scene), shipped_physics(), random.Random(0)) == ()


@pytest.mark.parametrize("number", range(4, 25, 4))
def test_a_bundled_trick_holds(competition, number):
    level = competition[number - 1]
    assert has_trick(level.scene, level.deception, shipped_physics())


@pytest.mark.parametrize("deception", Deception)
def test_pigs_in_the_open_are_no_trick(site, deception):
    site.put("large pig", 25, 0)
    site.put("large pig", 35, 0)
    assert not has_trick(site.scene([Bird.RED] * 2), deception, shipped_physics())


def test_greed_loses_only_if_no_later_bird_can_make_up_for_it(site):
    site.put("medium pig", 45, 0)
    site.slab(43.5, 44, 0, 2)
    site.slab(46, 46.5, 0, 2)
    site.slab(43.5, 46.5, 2, 2.4)
    site.slab(27, 28, 0, 3)
    for x in (24, 25.2):
        site.put("small pig", x, 0)
    scene = site.scene([Bird.BLACK, Bird.RED])
    assert has_trick(scene, Deception.GREEDY, shipped_physics())
    assert not has_trick(replace(scene, birds=(Bird.BLACK,) * 2), Deception.GREEDY, shipped_physics())


def test_a_floating_block_does_not_stand_and_a_buried_pig_is_not_readable(site):
    site.put("small pig", 25, 0)
    site.put("2x4", 30, 2, Material.WOOD)
    assert not stands(site.scene([Bird.RED]))
    site.put("hollow triangle", 25, 0, Material.STONE)
    site.put("2x4", 25, 0, Material.STONE)
    assert not is_readable(site.scene([Bird.RED]))

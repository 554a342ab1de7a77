import numpy as np

from fowlplay import FittedAim, Shot, load_levels, simulate


def test_a_hit_wins_with_a_bonus_and_a_miss_only_spends_a_bird(lone_pig):
    scene = lone_pig.scene
    pixel = scene.camera.to_pixels((scene.pigs[0].x, scene.pigs[0].y))
    hit, miss = simulate(scene, Shot(FittedAim(scene).pulls_to(pixel)[0])), simulate(scene, Shot(0.8))
    assert (hit.won, hit.is_over, hit.bonus, hit.scene.pigs) == (True, True, 20_000, ())
    assert 5000 <= hit.points < 10_000
    assert (miss.won, miss.is_over, miss.bonus, miss.points) == (False, False, 0, 0)
    assert miss.scene.birds == scene.birds[1:]


def test_the_last_miss_loses_and_later_shots_change_nothing(safe_pig):
    last = simulate(simulate(safe_pig.scene, Shot(0.8)).scene, Shot(0.8))
    assert (last.is_over, last.won) == (True, False)
    assert simulate(last.scene, Shot(0.2)).scene == last.scene


def test_a_seed_repeats_and_another_differs():
    level = load_levels("easy")[0]
    first, again, other = (simulate(level.scene, level.solution[0], it) for it in (1, np.int64(1), 2))
    assert first == again != other

from dataclasses import replace

import cv2
import numpy as np
import pytest

from arena.art import draw_play, draw_won
from vision.glance import Glance, glance, is_level_still, is_still
from vision.pictures import load_picture
from world.scene import Bird, FlyingBird, Page


def still(before, after):
    return is_still(glance(before), glance(after))


def test_a_glance_counts_pigs_and_sees_the_sling_load(hut):
    assert glance(draw_play(hut, 70)) == Glance(Page.PLAYING, 70, pigs=1, loaded=True)
    assert glance(draw_play(replace(hut, bodies=(), loaded=False), 0)) == Glance(Page.PLAYING, 0)


def test_a_changing_score_is_not_still(hut):
    assert still(draw_play(hut, 10), draw_play(hut, 10))
    assert not still(draw_play(hut, 10), draw_play(hut, 20))
    assert still(draw_won(500), draw_won(500))
    assert not still(draw_won(500), draw_won(9000))


@pytest.mark.parametrize("bird", Bird)
@pytest.mark.parametrize(("x", "y", "step"), [(15, 12, 6), (20, 0.5, 0.3), (6, 0.5, 0.4)])
def test_a_flying_or_rolling_bird_is_not_still(hut, bird, x, y, step):
    last = replace(hut, birds=(Bird.RED,))
    assert not still(*(draw_play(last, 0, [FlyingBird(bird, at, y)]) for at in (x, x + step)))


@pytest.mark.parametrize("moved", range(4))
def test_any_moving_body_is_not_still(hut, moved):
    bodies = list(hut.bodies)
    bodies[moved] = replace(bodies[moved], x=bodies[moved].x + 0.3)
    assert not still(draw_play(hut, 0), draw_play(replace(hut, bodies=tuple(bodies)), 0))


def test_real_frames_are_still_once_only_the_queue_and_the_pigs_fidget(real):
    looks = [glance(real(f"in-flight/{frame}.png")) for frame in range(6)]
    assert [is_still(*looks[frame : frame + 2]) for frame in range(5)] == [False, False, False, True, True]
    assert [look.loaded for look in looks] == [False, *[True] * 5]


def test_a_real_pan_is_not_still_though_its_level_is(real):
    before, after = (glance(real(f"in-flight/{frame}.png")) for frame in (2, 3))
    assert (before.sling.x, after.sling.x) == (185, 203)
    assert is_level_still(before, after)
    assert not is_still(before, after)


@pytest.mark.parametrize("ground_y", [300.5, 384.5, 440.5, 475.5])
@pytest.mark.parametrize("pan", [0, 1, 4, 30])
def test_a_moving_body_is_told_from_a_moving_camera_at_any_ground_row(hut, ground_y, pan):
    scene = replace(hut, camera=replace(hut.camera, ground_y=ground_y))
    pushed = replace(
        scene, bodies=tuple(replace(it, x=it.x + 0.5 * (it in scene.blocks)) for it in scene.bodies)
    )
    before = glance(draw_play(scene, 0, pan=pan))
    assert is_level_still(before, glance(draw_play(scene, 0)))
    assert is_still(before, glance(draw_play(scene, 0))) == (pan <= 1)
    assert not is_level_still(before, glance(draw_play(pushed, 0)))


def test_only_a_pop_up_has_a_button_to_close_it(hut, real_game):
    buttons = {
        path.stem: glance(load_picture(path)).close_button for path in (real_game / "odd-views").iterdir()
    }
    assert buttons.pop("tutorial-pop-up") == pytest.approx((511, 331), abs=3)
    assert set(buttons.values()) == {None}
    assert glance(draw_play(hut, 0, has_pop_up=True)).close_button == (511, 331)


def test_a_bird_that_hops_on_the_right_of_the_sling_is_still(real):
    picture = real("levels/01-1.png")
    hopping = picture.copy()
    hopping[350:384, 262:284] = picture[355:389, 262:284]
    hopping[379:384, 262:284] = picture[379:384, 310:332]
    assert still(picture, hopping)


def test_a_real_blue_bird_rolling_in_the_grass_is_not_still(real):
    picture, bird = real("levels/11-1.png"), np.s_[376:383, 154:161]
    before, after = picture.copy(), picture.copy()
    before[376:383, 350:357] = after[376:383, 354:361] = picture[bird]
    assert not still(before, after)


@pytest.mark.parametrize(("x", "y"), [(400, 150), (500, 290)])
def test_floating_points_are_still(real, x, y):
    picture, figures = real("in-flight/5.png"), real("in-flight/0.png")[255:273, 355:388]
    ink = ((figures.min(axis=2) > 235) | (figures.max(axis=2) < 110)).view(np.uint8)
    popped = picture.copy()
    cv2.copyTo(figures, cv2.dilate(ink, np.ones((2, 2), np.uint8)), popped[y : y + 18, x : x + 33])
    assert (popped != picture).any(axis=2).sum() > 100
    assert still(picture, popped)


@pytest.mark.parametrize("column", [109, 128])
def test_a_real_white_or_black_bird_rolling_is_not_still(real, column):
    picture = real("other-levels/01-1.png")
    bird = picture[329:349, column - 1 : column + 15].copy()
    before, after = picture.copy(), picture.copy()
    before[329:349, 300:316] = after[329:349, 304:320] = bird
    assert not still(before, after)

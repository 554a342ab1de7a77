"""Round trips through the arena's art, and pictures that show no usable scene."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.art import draw_lost, draw_menu, draw_play, draw_won
from vision.glance import glance, is_still
from vision.overlay import draw_scene, to_overlay
from vision.page import read_page
from vision.sight import see
from vision.view import view_of
from world.camera import PixelBox
from world.catalogue import FORMS
from world.scene import Bird, FlyingBird, Material, Page

PIG_FORMS = [form for form in FORMS.values() if Material.PIG in form.strength]


@given(st.integers(0, 9_999_999))
def test_scores_are_read_back(hut, score):
    assert read_page(draw_play(hut, score)) == (Page.PLAYING, score)
    assert read_page(draw_won(score)) == (Page.WON, score)


def test_other_pages_have_no_scene_or_score():
    patch_on_black = np.zeros((480, 840, 3), np.uint8)
    patch_on_black[24:50, 636:828] = (148, 206, 222)
    sights = [see(picture) for picture in (draw_lost(), draw_menu(), patch_on_black)]
    assert [sight.page for sight in sights] == [Page.LOST, Page.OTHER, Page.OTHER]
    assert not any(sight.scene or sight.score for sight in sights)


@given(st.integers(70, 290), st.integers(0, 150), st.sampled_from([(13, 49), (14, 54), (15, 57), (17, 66)]))
def test_the_sling_is_read_back_wherever_it_stands(hut, x, lift, size):
    box = PixelBox(x, 383 - lift - size[1], *size)
    hill = hut.camera.to_metres(
        [(x - 70, 385), (x - 40, 383.5 - lift), (x + 30, 383.5 - lift), (x + 50, 385)]
    )
    scene = replace(hut, sling=hut.camera.box_to_metres(box), hills=(tuple(map(tuple, hill.tolist())),))
    assert view_of(draw_play(scene, 0)).sling == box


@given(st.lists(st.sampled_from(Bird), max_size=10), st.booleans(), st.sampled_from([90, 180]))
def test_birds_are_read_in_firing_order(hut, birds, loaded, sling_x):
    sling = hut.camera.box_to_metres(PixelBox(sling_x, 326, 15, 57))
    scene = replace(hut, sling=sling, birds=tuple(birds), loaded=loaded and bool(birds), bodies=())
    seen = see(draw_play(scene, 0)).scene
    assert (seen.birds, seen.loaded) == (scene.birds, scene.loaded)


def test_a_spent_bird_is_not_in_the_queue(hut):
    picture = draw_play(replace(hut, birds=(Bird.BLUE,)), 0, [FlyingBird(Bird.RED, 20, 0.45)])
    assert see(picture).scene.birds == (Bird.BLUE,)


@pytest.mark.parametrize("health", [1.0, 0.5])
def test_touching_pigs_keep_their_form_place_and_bruises(hut, health):
    x, pigs = 20.0, []
    for form in PIG_FORMS:
        pigs.append(form.body(Material.PIG, x + form.width / 2, form.height / 2, health=health))
        x += form.width
    seen = see(draw_play(replace(hut, bodies=tuple(pigs)), 0)).scene
    assert [(pig.form, pig.health) for pig in seen.pigs] == [(pig.form, health) for pig in pigs]
    places = seen.camera.to_pixels([(pig.x, pig.y) for pig in seen.pigs])
    assert places == pytest.approx(hut.camera.to_pixels([(pig.x, pig.y) for pig in pigs]), abs=1.5)


def test_a_green_prop_is_no_pig(hut):
    melon = FORMS["large ball"].body(Material.PROP, 20, 0.95)
    assert see(draw_play(replace(hut, bodies=(melon,)), 0)).scene.pigs == ()


@pytest.mark.parametrize("degrees", [10, 45, 72])
def test_the_trail_is_read_without_stray_dots(hut, degrees):
    heading = np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])
    times = np.arange(0.3, 0.6 + degrees / 25, 0.07)[:, None]
    flight = hut.pivot + heading * (23.4 * times - 2.6) - (0, 5) * times**2
    picture = draw_play(replace(hut, bodies=()), 0, trail=[*flight.tolist(), (12, 2), (40, 30)])
    dots, drawn = np.array(see(picture).trail), hut.camera.to_pixels(flight)
    assert len(dots) >= 0.8 * len(drawn)
    assert np.linalg.norm(dots[:, None] - drawn, axis=2).min(axis=1).max() < 1


def zoomed_in(picture):
    return cv2.resize(picture[250:410, 100:380], (840, 480))


def covered(colour):
    return lambda picture: cv2.rectangle(picture, (380, 200), (600, 370), colour, cv2.FILLED)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (zoomed_in, "zoomed in"),
        (lambda picture: np.roll(picture, -250, axis=1), "no sling"),
        *(
            (covered(it), "covers")
            for it in [(240, 240, 240), (250, 240, 200), (40, 44, 52), (128, 128, 128), (200, 0, 0)]
        ),
    ],
)
def test_a_spoilt_view_is_named_and_not_guessed_at(real, spoil, problem):
    picture = real("levels/05-1.png")
    spoilt = spoil(picture.copy())
    spoilt[:90] = picture[:90]
    sight = see(spoilt)
    assert (sight.page, sight.scene) == (Page.PLAYING, None)
    assert problem in sight.problem
    assert glance(spoilt).problem == sight.problem


@pytest.mark.parametrize("seed", range(12))
def test_a_jumbled_picture_gives_a_scene_or_a_reason(hut, seed):
    rng = np.random.default_rng(seed)
    clean = draw_play(hut, 120)
    picture, colours = clean.copy(), np.unique(clean[320:385:2, 100:560:2].reshape(-1, 3), axis=0)
    for x, y, width, height in rng.integers((0, 0, 1, 1), (840, 480, 5 + 9 * seed, 5 + 9 * seed), (60, 4)):
        patch = picture[y : y + height, x : x + width]
        patch[:] = rng.choice(colours, patch.shape[:2] if seed % 2 else None)
    picture[:60] = clean[:60]
    picture.flags.writeable = False
    sight = see(picture)
    assert (sight.scene is None) != (sight.problem is None)
    assert is_still(glance(picture), glance(picture))
    assert draw_scene(picture, sight).shape == (960, 1680, 3)


def test_the_overlay_marks_the_pig_where_it_was_seen(hut):
    picture = draw_play(hut, 0)
    sight = see(picture)
    changed = (draw_scene(picture, sight, 3) != picture.repeat(3, axis=0).repeat(3, axis=1)).any(axis=2)
    (pig,) = sight.scene.pigs
    rim, middle = to_overlay(
        sight.scene.camera.to_pixels([(pig.x + pig.width / 2, pig.y), (pig.x, pig.y)]), 3
    )
    assert changed[round(rim[1]), round(rim[0])]
    assert not changed[round(middle[1]), round(middle[0])]
    assert to_overlay((0, 10), 3).tolist() == [1, 31]

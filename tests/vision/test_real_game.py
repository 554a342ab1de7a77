"""The recordings of the real game. `python -m benchmarks.vision` goes through all that is sampled here."""

import csv
import json

import numpy as np
import pytest

from vision.glance import glance
from vision.sight import see
from vision.sling import pivot_of
from vision.view import view_of


@pytest.fixture(scope="module")
def shots(real_game):
    with (real_game / "shots.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def openings(real, labels):
    return {name: see(real(name)) for name in labels}


def test_birds_and_pigs_of_the_labelled_pictures(openings, labels):
    # This label says 5, but the picture shows four pigs on platforms and two on the ground.
    pigs = {name: label["pigs"] for name, label in labels.items()} | {"other-levels/11-1.png": 6}
    for name, sight in openings.items():
        assert (list(sight.scene.birds), len(sight.scene.pigs)) == (labels[name]["birds"], pigs[name]), name
        assert sight.scene.loaded
        assert all(pig.health == 1 for pig in sight.scene.pigs), name
        assert sight.trail == ()


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        ("levels/14-1.png", "small small medium large medium small small small small"),
        ("levels/21-1.png", "medium helmet medium"),
        ("other-levels/01-1.png", "small medium moustache medium small moustache small small small"),
        ("other-levels/07-1.png", "medium small medium small medium small small medium small"),
    ],
)
def test_pig_forms_from_left_to_right(openings, name, forms):
    assert [pig.form.removesuffix(" pig") for pig in openings[name].scene.pigs] == forms.split()


def test_sling_boxes_are_those_of_the_java_detector(openings, shared, shots):
    boxes = {name: sight.scene.camera.box_to_pixels(sight.scene.sling) for name, sight in openings.items()}
    golden = json.loads((shared / "reference/trajectory-golden.json").read_text())
    recorded = {tuple(case["sling"]) for case in golden["reference_point"]}
    assert {boxes[f"levels/{level:02}-1.png"] for level in (1, 2, 3, 10, 14, 18, 21)} <= recorded
    points = {(int(shot["level"]), int(shot["x"]), int(shot["y"])) for shot in shots}
    for level in {level for level, _, _ in points}:
        assert (level, *map(int, pivot_of(boxes[f"levels/{level:02}-1.png"]))) in points


def test_later_shots_start_from_the_recorded_bird_and_point(real, shots):
    for shot in [shot for shot in shots if shot["before"].endswith(".jpg")][::12]:
        sight = see(real(shot["before"]))
        assert sight.scene.bird == shot["bird"], shot["before"]
        point = np.floor(pivot_of(view_of(real(shot["before"])).sling))
        assert point == pytest.approx((int(shot["x"]), int(shot["y"])), abs=3), shot["before"]


def test_pages_and_scores_of_levels_that_the_digits_were_not_fitted_on(real, shots):
    unseen = [shot for shot in shots if int(shot["level"]) % 2 == 0]
    for shot in [shot for shot in unseen if shot["page"] != "playing"] + unseen[::6]:
        look = glance(real(shot["after"]))
        assert look.page == shot["page"], shot["after"]
        assert not shot["score_shown"] or look.score == int(shot["score_shown"]), shot["after"]


def test_trail_dots_lie_on_the_recorded_trails(real, real_game):
    for name, recorded in list(json.loads((real_game / "trails.json").read_text()).items())[::24]:
        arc = np.polynomial.Polynomial.fit(*np.transpose(recorded), 2)
        x, y = np.transpose([dot for dot in see(real(name)).trail if dot[0] <= recorded[-1][0]])
        assert len(x) >= 10, name
        assert np.median(abs(arc(x) - y) / np.hypot(1, arc.deriv()(x))) < 0.8, name


def test_a_trail_ends_at_the_puff_of_a_tap(real):
    assert 470 < see(real("levels/16-4.png")).trail[-1][0] < 510

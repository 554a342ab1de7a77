"""Views other than the usual one, and frames from the middle of a shot."""

from dataclasses import replace

import pytest

from arena.art import draw_play
from arena.level_files import load_levels
from benchmarks.drawn_levels import count
from vision.sight import see
from vision.view import Problem, view_of
from world.camera import Camera
from world.catalogue import FORMS
from world.scene import Bird, Material, Page


@pytest.mark.parametrize(
    ("name", "zoom", "pigs", "blocks"),
    [
        ("drawn-large", 16.8, 0, 9),
        ("ground-higher", 12.1, 0, 7),
        ("points-over-sling", 10.9, 0, 6),
        ("side-menu", 12.5, 1, 15),
        ("sling-at-edge", 9.65, 1, 6),
    ],
)
def test_an_odd_view_gives_its_scene(real, name, zoom, pigs, blocks):
    scene = see(real(f"odd-views/{name}.jpg")).scene
    assert scene.camera.pixels_per_metre == pytest.approx(zoom, abs=0.05)
    assert (scene.bird, set(scene.birds), len(scene.pigs)) == (Bird.RED, {Bird.RED}, pigs)
    assert len(scene.blocks) == pytest.approx(blocks, abs=1)
    assert scene.pivot[1] == pytest.approx(4.4, abs=0.3)


@pytest.mark.parametrize(
    ("name", "page", "problem"),
    [
        ("garbled", Page.PLAYING, Problem.NO_GROUND),
        ("tutorial-pop-up", Page.PLAYING, Problem.POP_UP),
        ("won-page-fading-in", Page.WON, None),
    ],
)
def test_a_view_without_a_scene_says_why(real, name, page, problem):
    sight = see(real(f"odd-views/{name}.jpg"))
    assert (sight.page, sight.scene, sight.problem) == (page, None, problem)


@pytest.mark.parametrize("zoom", [8, 9.6, 13, 15.3, 20])
@pytest.mark.parametrize(("column", "ground"), [(25, 384.5), (150, 340.5), (110, 430.5)])
def test_any_zoom_ground_row_and_sling_column_give_the_scene(hut, zoom, column, ground):
    scene = replace(hut, camera=Camera(zoom, column, ground))
    counts = count(scene)
    assert (counts["birds"], counts["pig_forms"], counts["found"], counts["others"]) == (1, 1, 3, 0)
    assert see(draw_play(scene, 0)).scene.camera.pixels_per_metre == pytest.approx(zoom, rel=0.002)


def test_a_close_wall_of_plain_blocks_is_no_cover(hut):
    brick = FORMS["2x4"]
    wall = [
        brick.body(Material.STONE, 20 + brick.width * column, brick.height * (row + 0.5))
        for column in range(5)
        for row in range(8)
    ]
    scene = replace(hut, camera=Camera(19, 100, 384.5), bodies=tuple(wall))
    assert view_of(draw_play(scene, 0)).problem is None


def test_a_level_that_runs_off_the_screen_is_told_from_one_that_fits(hut):
    assert not view_of(draw_play(hut, 0)).is_cut_off
    assert view_of(draw_play(replace(hut, camera=Camera(20, 230, 384.5)), 0)).is_cut_off


@pytest.mark.parametrize(
    "frame", ["level-02/0010", "tnt-b/0012", "tnt-b/0036", "tnt-a/0010", "tower/0000", "tnt-b/0019"]
)
def test_a_bird_that_hops_in_or_is_drawn_back_adds_no_other(real, frame):
    birds = set(see(real(f"films/{frame}.webp")).scene.birds)
    assert Bird.RED in birds
    assert not birds & {Bird.BLACK, Bird.BLUE}


def test_all_is_seen_in_the_arenas_pictures_of_competition_levels(shared):
    for level in load_levels(shared / "competition-levels/tuning"):
        counts = count(level.scene)
        assert all(counts[name] for name in ("birds", "pigs", "tnt", "most_blocks")), level.name

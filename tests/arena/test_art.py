"""The rules that the Java detectors go by. Round trips through our own vision are in tests/vision."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely

from arena.art import draw_lost, draw_menu, draw_play, draw_won, palette
from world.camera import Camera, PixelBox
from world.catalogue import FORMS
from world.geometry import outline
from world.scene import Bird, Body, FlyingBird, Material, Scene, Shape

CAMERA = Camera(72 / 6.65, 187.0, 384.5)
EMPTY = Scene(CAMERA, CAMERA.box_to_metres(PixelBox(180, 326, 15, 57)), (), ())
FILLS = {Material.WOOD: (481, 408, 417), Material.ICE: (311, 247, 183), Material.STONE: (365,)}


def patches(picture, codes):
    """The boxes of the 4-connected patches in the given colour codes of the MBR detector."""
    mask = np.isin((picture >> 5) @ np.array((64, 8, 1)), codes).view(np.uint8)
    return cv2.connectedComponentsWithStats(mask, connectivity=4)[2][1:, :4].tolist()


def painted(scene, **more):
    return (draw_play(scene, 0, **more) != draw_play(replace(scene, bodies=(), birds=()), 0)).any(axis=2)


def test_pages_are_fresh_screenshots():
    for draw in (lambda: draw_play(EMPTY, 0), lambda: draw_won(10), draw_lost, draw_menu):
        picture = draw()
        assert (picture.shape, picture.dtype) == ((480, 840, 3), np.uint8)
        picture[:] = 0
        assert draw().any()


def test_no_body_has_the_colours_that_plan_a_takes_for_a_hill():
    kinds = [(form, material) for form in FORMS.values() for material in form.strength]
    bodies = [
        form.body(material, 10 + 6 * (n % 8), 2 + 4 * (n // 8), health=0.3)
        for n, (form, material) in enumerate(kinds)
    ]
    assert not patches(draw_play(replace(EMPTY, bodies=tuple(bodies)), 0), (72, 136))


def test_the_sling_is_one_patch_that_pads_out_to_its_box():
    # 14 by 43 from first pixel to last, plus a tenth on the left and a third on top.
    assert patches(draw_play(EMPTY, 0), [345]) == [[181, 340, 15, 44]]


@pytest.mark.parametrize("material", FILLS)
@pytest.mark.parametrize("health", [1.0, 0.1])
def test_touching_blocks_stay_apart_and_cracks_split_none(material, health):
    plank = FORMS["1x4"]
    wall = [
        plank.body(material, 20 + plank.width * column, plank.height * (row + 0.5), health=health)
        for column in range(3)
        for row in range(4)
    ]
    assert len(patches(draw_play(replace(EMPTY, bodies=tuple(wall)), 0), FILLS[material])) == len(wall)


def test_cracks_grow_with_damage():
    blocks = [FORMS["2x4"].body(Material.WOOD, 20, 5, health=health) for health in (1, 0.7, 0.4, 0.1)]
    pictures = [draw_play(replace(EMPTY, bodies=(block,)), 0) for block in blocks]
    cracked = [(picture == palette.PAINTS[Material.WOOD].crack).all(axis=2).sum() for picture in pictures]
    assert cracked[0] == 0
    assert (np.diff(cracked) > 0).all()


@pytest.mark.parametrize(
    "body",
    [
        *(FORMS[name].body(Material.WOOD, 25, 9, 0.6) for name in ("1x8", "triangle", "large ball")),
        Body(Material.PROP, Shape.POLYGON, 25, 9, 4, 4, 2, corners=((-2, -2), (2, -2), (0, 0), (-1, 2))),
    ],
)
def test_a_body_is_drawn_where_its_matter_is(body):
    rows, columns = np.nonzero(painted(replace(EMPTY, bodies=(body,))))
    matter = shapely.Polygon(CAMERA.to_pixels(outline(body)))
    assert shapely.distance(matter, shapely.points(columns, rows)).max() < 1.1
    assert len(rows) == pytest.approx(matter.area, abs=matter.length / 2)


def test_the_sky_shows_through_a_hollow_block():
    x, y = np.rint(CAMERA.to_pixels((25, 9))).astype(int)
    row = painted(replace(EMPTY, bodies=(FORMS["hollow square"].body(Material.ICE, 25, 9),)))[y]
    assert row[[x - 9, x, x + 9]].tolist() == [True, False, True]


def test_the_queue_stands_on_the_hill_under_it_and_not_on_the_roof_over_it():
    hills = (((-9, 0), (-9, 2), (-1, 2), (-1, 0)), ((-9, 9), (-9, 10), (-1, 10), (-1, 9)))
    rows, _ = np.nonzero(painted(replace(EMPTY, birds=(Bird.RED,) * 3, loaded=False, hills=hills)))
    assert rows.max() == int(CAMERA.to_pixels((0, 2))[1])


def test_things_far_outside_the_picture_leave_no_mark():
    far = [(-90, 5), (300, 5), (20, 200), (20, -60)]
    kinds = [(form, next(iter(form.strength))) for form in FORMS.values()]
    scene = replace(EMPTY, bodies=tuple(form.body(kind, *at) for form, kind in kinds for at in far))
    flying = [FlyingBird(Bird.WHITE, *at, is_egg=is_egg) for at in far for is_egg in (False, True)]
    assert not painted(scene, flying=flying, trail=far).any()

import math

import numpy as np
import pytest
import shapely

from vision.structure import read_structure
from world.camera import PixelBox
from world.catalogue import FORMS
from world.geometry import outline
from world.scene import Body, Material, Shape

MATERIALS = (Material.WOOD, Material.ICE, Material.STONE)
BLOCKS = [form for form in FORMS.values() if Material.WOOD in form.strength]


def nearest(bodies, body):
    return min(bodies, key=lambda other: math.dist((other.x, other.y), (body.x, body.y)))


def assert_same(seen, built, within=0.15):
    assert len(seen) == len(built)
    for body in built:
        twin = nearest(seen, body)
        assert (twin.material, twin.form) == (body.material, body.form)
        assert math.dist((twin.x, twin.y), (body.x, body.y)) < within
        edges = shapely.Polygon(outline(twin)), shapely.Polygon(outline(body))
        assert shapely.hausdorff_distance(*edges) < 2 * within


@pytest.mark.parametrize("material", MATERIALS)
@pytest.mark.parametrize("seed", range(3))
def test_every_form_is_read_at_any_angle(scene_of, reread, material, seed):
    angles = np.random.default_rng(seed).uniform(0, math.tau, len(BLOCKS))
    built = [
        form.body(material, 15 + 6.13 * (number % 6), 4 + 6.07 * (number // 6), angle)
        for number, (form, angle) in enumerate(zip(BLOCKS, angles, strict=True))
    ]
    assert_same(reread(scene_of(built)).bodies, built)


@pytest.mark.parametrize("material", MATERIALS)
@pytest.mark.parametrize("name", ["1x2", "1x8", "2x2", "2x4", "hollow square"])
def test_a_wall_of_touching_blocks_is_taken_apart(scene_of, reread, material, name):
    form = FORMS[name]
    built = [
        form.body(material, 20 + form.width * (column + row % 2 / 2), form.height * (row + 0.5))
        for column in range(4)
        for row in range(4)
    ]
    assert_same(reread(scene_of(built)).bodies, built)


def test_sling_birds_pigs_and_scenery_are_not_bodies(scene_of, reread):
    pigs = [form for form in FORMS.values() if Material.PIG in form.strength]
    structure = reread(
        scene_of(form.body(Material.PIG, 15 + 4 * n, form.height / 2) for n, form in enumerate(pigs))
    )
    assert (structure.bodies, structure.hills) == ((), ())


def test_tnt_and_props_are_told_from_blocks(scene_of, reread):
    crate, melon = (
        FORMS["tnt"].body(Material.TNT, 20, 3, 0.3),
        Body(Material.PROP, Shape.BALL, 25, 3, 1.6, 1.6),
    )
    seen = reread(scene_of([crate, melon])).bodies
    assert_same(seen, [crate, melon])
    assert nearest(seen, melon).shape is Shape.BALL


def test_a_shape_outside_the_catalogue_stays_as_a_polygon(scene_of, reread):
    corners = ((-1.7, -1.4), (1.7, -1.4), (1.0, 1.4), (-1.0, 1.4))
    lump = Body(Material.STONE, Shape.POLYGON, 20, 4, 3.4, 2.8, corners=corners)
    seen = shapely.union_all([shapely.Polygon(outline(body)) for body in reread(scene_of([lump])).bodies])
    assert seen.symmetric_difference(shapely.Polygon(outline(lump))).area < 0.2 * seen.area


@pytest.mark.parametrize("material", MATERIALS)
def test_cracks_are_read_as_lost_strength(scene_of, reread, material):
    whole, cracked = (FORMS["2x4"].body(material, x, 3, health=health) for x, health in ((20, 1), (25, 0.2)))
    seen = reread(scene_of([whole, cracked])).bodies
    assert nearest(seen, whole).health == 1
    assert nearest(seen, cracked).health < 0.7


@pytest.mark.parametrize("error", [0.96, 1.0, 1.04])
def test_planks_correct_the_zoom_of_a_misleading_sling(scene_of, reread, error):
    zoom = error * 72 / 6.65
    built = [FORMS["1x10"].body(MATERIALS[n % 3], 15 + 6.03 * n, 4, 0.4 * n) for n in range(6)]
    assert reread(scene_of(built, zoom=zoom)).camera.pixels_per_metre == pytest.approx(zoom, rel=0.01)


@pytest.mark.parametrize(
    "hills",
    [
        [((15, 0), (30, 0), (26, 4), (20, 4))],
        [((15, 0), (18, 0), (18, 5), (26, 5), (26, 7), (15, 7))],
        [((20, 10), (26, 12), (25.5, 13.5), (19.5, 11.5))],
        [
            ((15, 0), (25, 0), (25, 2), (15, 2)),
            ((15, 1), (17, 1), (17, 6), (23, 6), (23, 1), (25, 1), (25, 8), (15, 8)),
        ],
    ],
    ids=["mound", "overhang", "floating", "closed cave"],
)
def test_hills_keep_their_outline(scene_of, reread, hills):
    seen, built = (
        shapely.union_all([shapely.Polygon(ring) for ring in each])
        for each in (reread(scene_of(hills=hills)).hills, hills)
    )
    assert seen.symmetric_difference(built).area < 0.06 * built.length


def odd_pictures():
    random = np.random.default_rng(0)
    colours = np.array(
        [(224, 144, 32), (136, 208, 248), (160, 160, 160), (48, 32, 16), (144, 200, 216), (0, 0, 0)]
    )
    yield from (np.full((480, 840, 3), colour) for colour in colours)
    yield random.integers(256, size=(480, 840, 3))
    yield from (
        colours[random.integers(6, size=(480 // side, 840 // side))].repeat(side, 0).repeat(side, 1)
        for side in (3, 8)
    )


def test_any_picture_gives_usable_shapes():
    for picture in odd_pictures():
        picture = picture.astype(np.uint8)
        picture.flags.writeable = False
        structure = read_structure(picture, PixelBox(185, 317, 17, 66), 384.5, [(400, 300, 10)])
        assert all(len(outline(body)) > 2 and np.isfinite(outline(body)).all() for body in structure.bodies)
        assert all(shapely.Polygon(hill).area > 0 for hill in structure.hills)


@pytest.mark.parametrize(
    ("sling", "ground_y"), [((0, 0, 0, 0), 0.0), ((830, 470, 400, 400), 479.5), ((5, 5, 9, 9), 30.0)]
)
def test_a_misread_sling_or_ground_still_gives_a_camera(sling, ground_y):
    picture = np.full((480, 840, 3), (144, 200, 216), np.uint8)
    structure = read_structure(picture, PixelBox(*sling), ground_y, [])
    assert structure.camera.pixels_per_metre > 0
    assert not structure.bodies

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.blocks import furthest_move
from lab.levels.site import Site
from vision.structure import make_stand
from vision.structure.standing import SLOP
from world.catalogue import FORMS
from world.geometry import outline, polygons
from world.scene import Bird, Material


def shaken_tower(seed):
    site, random = Site(), np.random.default_rng(seed)
    y = site.hill(17, 23, 2)
    for material in (Material.STONE, Material.WOOD, Material.ICE):
        site.put("small pig", 20, y)
        y = site.storey(20, y, "1x4", "1x8", material)
    site.put("triangle", 20, y, Material.WOOD)
    scene = site.scene([Bird.RED])
    errors = random.normal(0, (0.04, 0.04, 0.02), (len(scene.bodies), 3))
    bodies = (
        replace(body, x=body.x + dx, y=body.y + dy, angle=body.angle + turn)
        for body, (dx, dy, turn) in zip(scene.bodies, errors.tolist(), strict=True)
    )
    return replace(scene, bodies=tuple(bodies))


def overlap(scene):
    """Beyond what resting bodies have."""
    shapes = shapely.buffer(polygons([*map(outline, scene.bodies), *map(np.array, scene.hills)]), -SLOP / 2)
    return shapely.area(shapes).sum() - shapely.union_all(shapes).area


@pytest.mark.parametrize("seed", range(5))
def test_a_roughly_placed_tower_is_freed_of_overlaps_and_stands(seed):
    shaken = shaken_tower(seed)
    seated = make_stand(shaken)
    assert overlap(seated) < 0.01 < overlap(shaken)
    assert furthest_move(seated) < 0.5
    assert all(
        math.dist((a.x, a.y), (b.x, b.y)) < 0.2 for a, b in zip(shaken.bodies, seated.bodies, strict=True)
    )


@pytest.mark.parametrize("gap", [-0.1, 0.1])
def test_a_ball_is_seated_on_a_slope(scene_of, gap):
    hill = ((10, 0), (30, 0), (30, 5))
    ball = FORMS["small ball"].body(Material.STONE, 20, 3.02 + gap)
    (seated,) = make_stand(scene_of([ball], [hill])).bodies
    assert shapely.Point(seated.x, seated.y).distance(shapely.Polygon(hill)) == pytest.approx(
        ball.width / 2 - SLOP, abs=0.005
    )


def test_a_body_in_mid_air_and_an_empty_scene_are_left_alone(scene_of):
    floating, resting = (FORMS["2x2"].body(Material.WOOD, 20, y) for y in (5, 0.6))
    assert make_stand(scene_of([floating, resting])).bodies[0].y == pytest.approx(5)
    assert make_stand(scene_of([floating])) == scene_of([floating])
    assert make_stand(scene_of()) == scene_of()


@given(
    st.lists(
        st.tuples(st.sampled_from(list(FORMS)), st.floats(19, 21), st.floats(-1, 2), st.floats(0, 7)),
        max_size=12,
    )
)
def test_a_hopeless_heap_is_only_nudged(scene_of, heap):
    bodies = [FORMS[name].body(next(iter(FORMS[name].strength)), *pose) for name, *pose in heap]
    for before, after in zip(bodies, make_stand(scene_of(bodies)).bodies, strict=True):
        assert math.dist((before.x, before.y), (after.x, after.y)) < 0.5
        assert abs(before.angle - after.angle) < 1


@pytest.mark.parametrize("error", [-0.15, 0.15])
def test_a_hill_that_was_traced_too_high_or_low_is_moved_and_not_its_blocks(scene_of, error):
    hill = ((10, 0), (30, 0), (28, 3 + error), (12, 3 + error))
    blocks = [FORMS["2x2"].body(Material.WOOD, x, 3.53) for x in (15, 20, 25)]
    seated = make_stand(scene_of(blocks, [hill]))
    assert [block.y for block in seated.bodies] == pytest.approx([3.53] * 3, abs=0.02)
    assert [y for _, y in seated.hills[0]] == pytest.approx([0, 0, 3, 3], abs=0.01)

import math

import pytest

from planner.ber.tree import Kind, Node, build_tree, grow_tree
from vision.pictures import load_picture
from vision.sight import see
from world.scene import Material

# The thesis's Table 3.1, with each node's box as it lies in Poached Eggs level 1.
TABLE = [
    # level, kind, left, top, right, bottom, x1, x2
    (1, "wood", 488, 353, 495, 366, 65, 0),
    (1, "wood", 517, 315, 524, 366, 312, 3557),
    (1, "wood", 531, 360, 557, 366, 156, 7656),
    (1, "wood", 564, 315, 571, 366, 312, 3557),
    (1, "wood", 592, 353, 599, 366, 65, 0),
    (2, "ice", 531, 333, 537, 360, 162, 3682),
    (2, "ice", 551, 333, 557, 360, 130, 3682),
    (3, "wood", 531, 327, 557, 333, 125, 3557),
    (4, "wood", 517, 309, 571, 315, 318, 3239),
    (5, "wood", 529, 257, 536, 309, 318, 377),
    (5, "wood", 538, 302, 551, 309, 72, 1777),
    (5, "wood", 554, 257, 561, 309, 318, 377),
    (6, "pig", 536, 288, 551, 302, 1400, 377),
    (7, "wood", 532, 251, 559, 257, 156, 221),
    (8, "stone", 539, 237, 553, 251, 156, 65),
    (9, "wood", 542, 224, 549, 237, 65, 0),
]


def test_the_nodes_of_table_3_1_give_its_levels_and_weights_above():
    nodes = [Node(Kind(kind), *box, weight, fills_box=kind != "pig") for _, kind, *box, weight, _ in TABLE]
    tree = grow_tree(nodes[::-1])
    assert [(node.level, node.weight, node.weight_above) for node in tree] == [
        (it[0], *it[-2:]) for it in TABLE
    ]


def test_real_level_1_gives_the_tree_of_table_3_1(real_game):
    tree = build_tree(see(load_picture(real_game / "levels/01-1.png")).scene)
    table = grow_tree([Node(Kind(kind), *box, weight) for _, kind, *box, weight, _ in TABLE])
    assert [(it.level, it.kind, it.parents) for it in tree] == [
        (it.level, it.kind, it.parents) for it in table
    ]


def test_a_wall_of_one_material_is_one_node(site):
    for x in (20, 21.1, 22.2):
        y = 0
        for _ in range(4):
            y = site.put("2x2", x, y, Material.STONE)
    scene = site.scene([])
    (wall,) = build_tree(scene)
    assert sorted(wall.bodies) == list(range(12))
    assert wall.weight == pytest.approx(12 * (scene.bodies[0].width * scene.camera.pixels_per_metre) ** 2)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("2x2", Material.WOOD), ("2x2", Material.ICE)),
        (("small ball", Material.STONE),) * 2,
        (("small pig", None),) * 2,
        (("tnt", None),) * 2,
    ],
)
def test_other_materials_round_things_pigs_and_tnt_do_not_merge(site, first, second):
    site.put(second[0], 20, site.put(first[0], 20, 0, first[1]), second[1])
    lower, upper = build_tree(site.scene([]))
    assert (lower.parents, lower.weight_above, upper.parents) == ((1,), upper.weight, ())


def test_distance_to_the_nearest_pig_stops_at_100_pixels(site):
    site.put("small pig", 30, 0)
    site.put("small ball", 26, 0, Material.WOOD)
    site.put("small ball", 15, 0, Material.STONE)
    far, near, pig = build_tree(site.scene([]))
    assert (far.kind, far.pig_distance) == (Kind.ROLLING_STONE, 1)
    assert (near.kind, near.pig_distance) == (Kind.ROLLING_WOOD, math.dist(near.centre, pig.centre) / 100)


def test_an_empty_scene_has_an_empty_tree(site):
    assert build_tree(site.scene([])) == ()

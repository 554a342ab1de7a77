import json
import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from arena.level_files import level_of, load_level, load_levels
from lab.levels.exporting import export_level
from world.camera import Camera
from world.errors import InputError
from world.scene import Bird, Body, Material, Shape

ABOVE_GROUND = shapely.box(-100, 0.1, 200, 100)


@pytest.fixture
def round_trip(tmp_path):
    def round_trip(level):
        content, remarks = export_level(level)
        (tmp_path / "exported.json").write_bytes(content)
        return load_level(tmp_path / "exported.json"), remarks

    return round_trip


def terrain(scene):
    hills = (shapely.Polygon(np.subtract(hill, (scene.pivot[0], 0))) for hill in scene.hills)
    return shapely.union_all([*hills]).intersection(ABOVE_GROUND)


def assert_alike(old, new, metres):
    assert new.birds == old.birds
    assert new.pivot[1] == pytest.approx(old.pivot[1], abs=0.01)
    for before, after in zip(old.bodies, new.bodies, strict=True):
        assert (after.material, after.form, len(after.welds)) == (
            before.material,
            before.form,
            len(before.welds),
        )
        assert math.dist((after.x, after.y), (before.x - old.pivot[0], before.y)) < metres
    assert terrain(old).buffer(metres).contains(terrain(new)) or not old.hills
    assert terrain(new).buffer(metres).contains(terrain(old)) or not old.hills


@pytest.mark.parametrize("level", [*load_levels(), *load_levels("competition")[3::4]], ids=lambda it: it.name)
def test_our_levels_come_back_from_the_games_format(round_trip, level):
    back, _ = round_trip(level)
    assert back.left_out == ()
    assert_alike(level.scene, back.scene, 0.35)


@pytest.mark.parametrize("name", ["2013-grand-8", "2013-quarter-6", "2014-grand-4"])
def test_the_games_levels_keep_their_boxes_welds_and_view(shared, round_trip, name):
    level = load_level(shared / f"competition-levels/tuning/{name}.json")
    back, remarks = round_trip(level)
    assert (remarks, back.left_out) == ([], ())
    assert_alike(level.scene, back.scene, 0.15)
    assert len(back.scene.hills) == len(level.scene.hills)
    assert back.scene.camera.to_pixels((60, 20)) == pytest.approx(level.scene.camera.to_pixels((60, 20)))


def test_the_file_counts_its_parts_and_birds_wait_above_the_terrain(site):
    site.put("small pig", 30, 0)
    site.hill(-8, -3, 2)
    file = json.loads(
        export_level(level_of("é", site.scene([Bird.RED, Bird.BLUE, Bird.WHITE])))[0].decode("ascii")
    )
    assert file["counts"] == {"birds": 3, "blocks": len(file["world"]) - 3}
    assert [view["id"] for view in file["camera"]] == ["Slingshot", "Castle"]
    assert -6 < file["world"]["bird_3"]["y"] < -5


def test_what_cannot_be_expressed_is_named(site, round_trip):
    site.put("small pig", 90, 0)
    site.slab(10, 14, 5, 5.1)
    scene = site.scene([Bird.RED])
    post = Body(Material.ICE, Shape.RECTANGLE, 20, 2, 0.6, 4, health=0.5)
    bodies = (*scene.bodies, post, Body(Material.PROP, Shape.BALL, 25, 1, 2, 2))
    back, remarks = round_trip(level_of("odd", replace(scene, bodies=bodies, camera=Camera(8, 50, 384.5))))
    assert remarks == [
        "ice rectangle outside the catalogue replaced by ICE_BLOCK_8X1",
        "prop left out",
        "damaged body made whole",
        "terrain off by up to 0.4 m",
        "the game's widest view does not show every pig",
    ]
    assert back.scene.blocks[0].y == pytest.approx(2.06, abs=0.02)


def test_endless_hills_are_refused(site):
    site.put("small pig", 30, 0)
    site.rock(tuple((60 * (n % 2), 5 + 0.1 * n) for n in range(200)))
    with pytest.raises(InputError, match="2,000 m of outline"):
        export_level(level_of("comb", site.scene([Bird.RED])))

import json
import math

import pytest

from arena.level_files import MAX_FILE_BYTES, load_levels, save_level
from world.errors import InputError
from world.physics import Simulation
from world.scene import Bird


def test_the_bundled_levels_use_every_bird_and_stand_by_themselves():
    scenes = [level.scene for level in load_levels()]
    assert len(scenes) == 8
    assert {bird for scene in scenes for bird in scene.birds} == set(Bird)
    for scene in scenes:
        with Simulation(scene, awake=True) as simulation:
            simulation.run(3)
            assert simulation.points == 0
            for index, body in simulation.bodies().items():
                assert math.dist((body.x, body.y), (scene.bodies[index].x, scene.bodies[index].y)) < 0.1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_level_comes_back_whole(tmp_path, safe_pig, encoding):
    path = tmp_path / "уровень.json"
    save_level(safe_pig, path)
    path.write_text(path.read_text("utf-8"), encoding)
    assert load_levels(path) == [safe_pig]


def test_a_folder_is_read_in_natural_order(tmp_path, lone_pig, safe_pig):
    save_level(safe_pig, tmp_path / "level10.json")
    save_level(lone_pig, tmp_path / "level2.JSON")
    (tmp_path / "._level2.json").write_bytes(b"\0")
    assert load_levels(tmp_path) == [lone_pig, safe_pig]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda level: level.update(version=2), "newer"),
        (lambda level: level["scene"]["camera"].update(ground_y=400), "ground"),
        (lambda level: level["scene"]["camera"].update(origin_x=1e12), "sling"),
        (lambda level: level["scene"]["bodies"][0].update(form="1x8"), "no pig of the form"),
        (lambda level: level["scene"]["bodies"][0].update(shape="polygon"), "corners"),
        (lambda level: level["scene"].update(bodies=[]), "a bird and a pig"),
        (lambda level: level["scene"].update(birds=["green"]), "birds.0"),
        (lambda level: level["scene"].update(hills=[[[0, 0], [1, 1]]]), "3 corners"),
        (lambda level: level["scene"]["bodies"][0].update(x=math.nan), "finite"),
        (lambda level: level["scene"]["bodies"][0].update(x=1e30), "within"),
        (lambda level: level["scene"]["bodies"][0].update(width=0), "size above 0"),
        (lambda level: level["scene"]["bodies"][0].update(angel=1), "angel"),
        (lambda level: level["scene"].update(bodies=level["scene"]["bodies"] * 2001), "at most 2000"),
        (lambda level: level.update(name="x" * MAX_FILE_BYTES), "bytes"),
    ],
)
def test_a_bad_level_is_refused_with_its_cause(tmp_path, lone_pig, spoil, cause):
    level = json.loads(lone_pig.model_dump_json())
    spoil(level)
    (tmp_path / "bad.json").write_text(json.dumps(level))
    with pytest.raises(InputError, match=rf"bad\.json: .*{cause}"):
        load_levels(tmp_path)

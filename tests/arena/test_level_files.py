import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.level_files import MAX_FILE_BYTES, Deception, Difficulty, add_level, load_levels
from world.errors import InputError
from world.flight import Shot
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
    add_level(safe_pig, path)
    path.write_text(path.read_text("utf-8"), encoding)
    assert load_levels(path) == [safe_pig]


def test_a_folder_is_read_in_natural_order(tmp_path, lone_pig, safe_pig):
    add_level(safe_pig, tmp_path / "level10.json")
    add_level(lone_pig, tmp_path / "level2.JSON")
    (tmp_path / "._level2.json").write_bytes(b"\0")
    assert load_levels(tmp_path) == [lone_pig, safe_pig]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda level: level.update(version=2), "newer"),
        (lambda level: level["scene"]["camera"].update(ground_y=-5), "ground"),
        (lambda level: level["scene"]["camera"].update(origin_x=1e12), "sling"),
        (lambda level: level["scene"]["bodies"][0].update(form="1x8"), "no pig of the form"),
        (lambda level: level["scene"]["bodies"][0].update(shape="polygon"), "corners"),
        (lambda level: level["scene"].update(bodies=[]), "a bird and a pig"),
        (lambda level: level["scene"].update(birds=["green"]), "birds.0"),
        (lambda level: level["scene"].update(hills=[[[0, 0], [1, 1]]]), "3 corners"),
        (lambda level: level["scene"]["bodies"][0].update(x=math.nan), "finite"),
        (lambda level: level["scene"]["bodies"][0].update(x=1e30), "within"),
        (lambda level: level["scene"]["bodies"][0].update(width=0), "size of at least"),
        (lambda level: level["scene"]["bodies"][0].update(angel=1), "angel"),
        (lambda level: level["scene"].update(bodies=level["scene"]["bodies"] * 2001), "at most 2000"),
        (lambda level: level["scene"].update(hills=[[[0, 0]] * 201]), "at most 200"),
        (lambda level: level["scene"].update(hills=[[[0, 0]] * 200] * 51), "10,000 corners"),
        (lambda level: level["scene"].update(birds=["red"] * 51), "50 birds"),
        (lambda level: level.update(solution=[{"angle": 0.5}] * 4), "more shots"),
        (lambda level: level.update(solution=[{"angle": 0.5, "tap": -1}]), "a tap of 0 to 60"),
        (lambda level: level.update(deception="unfair"), "deception"),
        (lambda level: level.update(name=json.loads("[" * 250 + "]" * 250)), "recursion limit"),
        (lambda level: level.update(name="x" * MAX_FILE_BYTES), "bytes"),
    ],
)
def test_a_bad_level_is_refused_with_its_cause(tmp_path, lone_pig, spoil, cause):
    level = json.loads(lone_pig.model_dump_json())
    spoil(level)
    (tmp_path / "bad.json").write_text(json.dumps(level))
    with pytest.raises(InputError, match=rf"bad\.json: .*{cause}"):
        load_levels(tmp_path)


def test_difficulty_deception_and_solution_are_kept(tmp_path, lone_pig):
    facts = {"difficulty": Difficulty.EASY, "deception": Deception.BOUNCE, "solution": (Shot(0.3, 1.2),)}
    level = lone_pig.model_copy(update=facts)
    add_level(level, tmp_path / "level.json")
    assert load_levels(tmp_path) == [level]


def test_adding_a_level_never_replaces_another(tmp_path, lone_pig, safe_pig):
    path = tmp_path / "new" / "level.json"
    add_level(lone_pig, path)
    add_level(lone_pig, path)
    with pytest.raises(InputError, match="exists and differs"):
        add_level(safe_pig, path)
    assert load_levels(path.parent) == [lone_pig]


def plays_or_is_refused(path):
    try:
        (level,) = load_levels(path)
    except InputError as error:
        return str(error).startswith(str(path))
    with Simulation(level.scene, awake=True) as simulation:
        simulation.run(0.1)
    return bool(level.scene.pigs and level.scene.birds)


def slots_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from slots_in(value[key])


ANY_JSON = st.floats(-50, 50) | st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)


def test_any_bytes_give_a_level_or_an_input_error(tmp_path):
    @given(st.binary(max_size=100))
    def check(content):
        (tmp_path / "any.json").write_bytes(content)
        assert plays_or_is_refused(tmp_path / "any.json")

    check()


def test_any_value_anywhere_gives_a_level_that_runs_or_an_input_error(tmp_path, safe_pig):
    @given(st.data())
    def check(data):
        count = len(list(slots_in(json.loads(safe_pig.model_dump_json()))))
        for place in data.draw(st.lists(st.integers(0, count - 1), min_size=3, max_size=3)):
            level = json.loads(safe_pig.model_dump_json())
            holder, key = list(slots_in(level))[place]
            holder[key] = data.draw(ANY_JSON)
            (tmp_path / "any.json").write_text(json.dumps(level))
            assert plays_or_is_refused(tmp_path / "any.json")

    check()


def test_a_list_of_files_gets_one_count_of_the_levels_with_remarks(lone_pig, tmp_path, caplog):
    remarked, paths = lone_pig.model_copy(update={"left_out": ("an egg",)}), [tmp_path / "a", tmp_path / "b"]
    for path in paths:
        add_level(remarked, path)
    levels = load_levels([*paths, lone_pig])
    assert load_levels(levels) == levels
    assert [it.partition(" differ")[0] for it in caplog.messages] == ["2 of 3 levels"]

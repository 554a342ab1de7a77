import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.level_files import add_level, load_level, load_levels
from benchmarks.competition_levels import body_offsets, pictured
from tests.arena.test_level_files import ANY_JSON, plays_or_is_refused, slots_in
from tests.support import game_file, item
from vision.pictures import load_picture
from vision.sight import see
from world.camera import SCREEN_WIDTH
from world.errors import InputError
from world.flight import Shot
from world.physics import Simulation
from world.scene import Bird, Material, Shape
from world.settling import stands

PIG = item("PIG_BASIC_SMALL", 70, -1.2)
LEDGE = [item("TERRAIN_TEXTURED_HILLS_5X5", 50, -10), item("ICE_BLOCK_8X1", 56.5, -10), PIG]


@pytest.fixture
def load(tmp_path):
    def load(file):
        (tmp_path / "level.json").write_text(json.dumps(file, ensure_ascii=False), "cp1252")
        return load_level(tmp_path / "level.json")

    return load


def views(*sizes):
    """From each one's x and height. Their edges have drifted, as in the organisers' files."""
    return [
        {"id": "", "x": x, "y": -15, "left": -90, "right": -10, "top": 14 - height, "bottom": 14}
        for x, height in sizes
    ]


def test_a_file_gives_birds_in_order_and_bodies_in_metres(load):
    birds = [item("BIRD_RED" if n == 9 else "BIRD_BLUE", 10 - 3 * n, -1.08) for n in range(11)]
    file = game_file(
        [PIG, item("STONE_BLOCK_8X1", 60, -4.04, 90), item("TERRAIN_TEXTURED_HILLS_32X2", 90, -20, 30)], birds
    )
    file["world"] = dict(sorted(file["world"].items()))
    level = load(file)
    pig, post = level.scene.bodies
    assert level.scene.birds.index(Bird.RED) == 9
    assert level.scene.pivot == pytest.approx((0, 4.42))
    assert (pig.form, pig.x, pig.y) == ("small pig", pytest.approx(31.2), pytest.approx(0.57, abs=0.01))
    assert (post.material, post.form) == (Material.STONE, "1x8")
    assert post.angle == pytest.approx(-math.pi / 2, abs=0.01)
    (hill,) = level.scene.hills
    assert max(hill)[1] < min(hill)[1] - 7, "a clockwise turn lowers the right end"
    assert (level.name, level.left_out) == ("level", ())


@pytest.mark.parametrize(
    ("cameras", "pixels_per_unit", "left_edge"),
    [
        (views((30, 55), (78, 48)), 5.69, -22.9),
        (views((47, 75), (120, 63)), 5, -23.4),
        (views((30, 40), (40, 40)), 8, -9.8),
    ],
)
def test_the_cameras_set_the_zoom_within_the_games_limits(load, cameras, pixels_per_unit, left_edge):
    camera = load(game_file([PIG]) | {"camera": cameras}).scene.camera
    assert camera.pixels_per_metre * 0.52 == pytest.approx(pixels_per_unit, abs=0.01)
    assert camera.origin_x == pytest.approx((10 - left_edge) * pixels_per_unit, abs=0.5)


@pytest.mark.parametrize("cameras", [[], views((30, 55), (78, 48)), views((500, 55))])
def test_every_pig_is_on_the_screen_whatever_the_cameras(load, cameras):
    level = load(game_file([PIG, item("PIG_KING", 190, -3)]) | {"camera": cameras})
    assert level.scene.camera.to_pixels((level.scene.pigs[1].x + 1.55, 0))[0] < SCREEN_WIDTH
    assert level.left_out == ("view changed to show the sling and every pig",)


def test_unknown_ids_are_guessed_or_left_out_and_named(load, caplog, tmp_path):
    names = ["WOOD_BLOCK_6X2", "MISC_METAL_TIRE_4X4", "PIG_SANTA", "MISC_ESTRADE_6X2", "MISC_EGG", "", ""]
    blocks = [item(name, 30 + 10 * place, -2) for place, name in enumerate(names)]
    level = load(game_file(blocks, [item("BIRD_GREEN", 10, -1)]))
    plank, tyre, pig = level.scene.bodies
    assert (plank.material, plank.width, plank.height) == (Material.WOOD, 3.12, 1.04)
    assert (tyre.material, tyre.shape, pig.material) == (Material.PROP, Shape.BALL, Material.PIG)
    assert (len(level.scene.hills), level.scene.birds) == (1, (Bird.RED,))
    assert set(level.left_out) == {
        "'BIRD_GREEN' played as a red bird",
        *(f"{name!r} guessed from its name" for name in names[:3]),
        "'MISC_EGG' left out",
        "object without an id left out (x2)",
    }
    load_levels(tmp_path)
    assert "1 of 1 levels differ" in caplog.text


@pytest.mark.parametrize(
    ("joint", "remark"),
    [
        ({"type": 2, "index1": 0, "index2": 7}, "joint to a missing block left out"),
        ({"type": 2, "index1": 1, "index2": 2}, "weld between distant blocks left out"),
        ({"type": 3, "index1": 0, "index2": 1}, "joint of type 3 left out"),
    ],
)
def test_a_joint_that_cannot_be_believed_holds_nothing(load, joint, remark):
    level = load(game_file(LEDGE, joints=[joint]))
    assert level.left_out == (remark,)
    assert level.scene.blocks[0].y < 1


def test_welds_hold_until_a_block_breaks_and_are_saved(load, tmp_path):
    blocks = [*LEDGE, item("STONE_BLOCK_2X2", 61.5, -10, 20)]
    joints = [{"type": 2, "index1": 1, "index2": 0}, {"type": 2, "index1": 3, "index2": 1}]
    level = load(game_file(blocks, joints=joints))
    assert level.left_out == ()
    assert [block.y for block in level.scene.blocks] == pytest.approx([5.16, 5.16], abs=0.15)
    assert level.scene.blocks[1].angle == pytest.approx(math.radians(-20), abs=0.05)
    add_level(level, tmp_path / "ours.json")
    assert load_level(tmp_path / "ours.json") == level
    with Simulation(level.scene) as simulation:
        simulation.play(Bird.BLACK, Shot(math.radians(23), tap=1.25))
        assert all(body.y < 2 for body in simulation.bodies().values())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.pop("world"), "world: Field required"),
        (lambda file: file["world"].pop("bird_1"), "a bird and a pig"),
        (lambda file: file["world"].pop("block_1"), "a bird and a pig"),
        (lambda file: file["world"]["block_1"].pop("y"), "block.1.y: Field required"),
        (lambda file: file["world"]["block_1"].update(x=math.nan), "block.1.x"),
        (lambda file: file["world"]["block_1"].update(angle=math.inf), "finite"),
        (lambda file: file["world"]["block_1"].update(x=900), "to fit the screen"),
        (lambda file: file["world"].update({"\x1b[2J": {}}), r"'\\x1b\[2J' is none of"),
        (lambda file: file["camera"][0].pop("top"), "camera.0.top"),
        (lambda file: file.update(game_file([PIG] * 2000)), "inside one another"),
        (lambda file: file.update(game_file([PIG] * 2001)), "at most 2000"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(load, spoil, cause):
    file = game_file([dict(PIG)])
    spoil(file)
    with pytest.raises(InputError, match=rf"level\.json: .*{cause}"):
        load(file)


def test_a_pig_placed_in_the_ground_comes_up(load):
    assert load(game_file([item("PIG_BASIC_SMALL", 70, 0)])).scene.pigs[0].y == pytest.approx(0.57, abs=0.02)


def test_a_file_that_takes_too_long_to_settle_is_refused(load, monkeypatch):
    monkeypatch.setattr("arena.level_files.MAX_SETTLING_SECONDS", -1)
    with pytest.raises(InputError, match="do not come to rest"):
        load(game_file([PIG]))


def test_any_value_anywhere_gives_a_level_that_runs_or_an_input_error(tmp_path):
    text = json.dumps(game_file(LEDGE, joints=[{"type": 2, "index1": 0, "index2": 1}]))

    @given(st.data())
    def check(data):
        file = json.loads(text)
        holder, key = data.draw(st.sampled_from(list(slots_in(file))))
        holder[key] = data.draw(ANY_JSON)
        (tmp_path / "any.json").write_text(json.dumps(file))
        assert plays_or_is_refused(tmp_path / "any.json")

    check()


def test_the_competitions_levels_stand_in_the_games_own_view(shared):
    levels = load_levels(shared / "competition-levels/tuning")
    assert len(levels) == 32
    assert [level.name for level in levels if not stands(level.scene)] == []
    assert not any("view" in remark for level in levels for remark in level.left_out)


def test_levels_lie_within_2_px_of_their_real_screenshots(shared):
    for file, picture in pictured(shared):
        scene, seen = load_level(file).scene, see(load_picture(picture)).scene
        offsets = body_offsets(scene, seen, Material)
        # Vision is the yardstick here, and it misplaces a plank that lies under a lattice.
        assert sum(math.hypot(*offset) < 2 for offset in offsets) >= 0.95 * len(scene.bodies)
        assert math.dist(scene.camera.to_pixels(scene.pivot), seen.camera.to_pixels(seen.pivot)) < 2

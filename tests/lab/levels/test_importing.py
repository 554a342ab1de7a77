import math
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.art import draw_play, draw_won
from arena.chrome.zoom import sling_at
from lab.levels.importing import import_level, names_for
from lab.levels.science_birds import METRES_PER_UNIT
from planner.aim.fitted import FittedAim
from vision.pictures import save_picture
from world.camera import Camera
from world.errors import InputError
from world.geometry import outline
from world.scene import Bird, Material
from world.settling import stands

# As the game's generators write them: a false encoding, and tags that are never closed.
HUT = """<?xml version="1.0" encoding="utf-16"?>
<Level width ="2">
<Camera x="0" y="2" minWidth="20" maxWidth="30">
<Birds><Bird type="BirdYellow"/><Bird type="BirdRed"/></Birds>
<Slingshot x="-8" y="-2.5">
<GameObjects>
<Pig type="BasicSmall" material="" x="2.0" y="-3.27" rotation="0" />
<Block type="RectSmall" material="ice" x="1.3" y="-3.075" rotation="90.00001" />
<Block type="RectSmall" material="ice" x="2.7" y="-3.075" rotation="90" />
<Block type="RectMedium" material="wood" x="2.0" y="-2.54" />
<TNT type="" x="5.0" y="0.5" rotation="0" />
<Platform type="Platform" x="5.0" y="-1.0" scaleX="3" />
</GameObjects>
</Level>
"""
PIG = '<Pig type="BasicSmall" material="" x="2.0" y="-3.27" rotation="0" />'


@pytest.fixture
def imported(tmp_path):
    def run(content):
        path = tmp_path / "hut.xml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_level(path).level.scene

    return run


def test_a_science_birds_level_keeps_its_plan_and_comes_to_rest(imported):
    scene = imported(HUT)
    assert scene.birds == (Bird.YELLOW, Bird.RED)
    pig, post, _, roof, tnt = scene.bodies
    assert [it.form for it in (pig, post, roof, tnt)] == ["small pig", "1x4", "1x8", "tnt"]
    assert (post.material, roof.material) == (Material.ICE, Material.WOOD)
    assert (pig.x, post.angle) == pytest.approx((10 * METRES_PER_UNIT, math.pi / 2), abs=0.02)
    platform_top = max(y for _, y in scene.hills[0])
    assert platform_top == pytest.approx(2.82 * METRES_PER_UNIT, abs=0.01)
    assert tnt.y - tnt.height / 2 == pytest.approx(platform_top, abs=0.02)
    assert stands(scene)


@pytest.mark.parametrize(
    "content",
    [
        HUT.encode("utf-16"),
        HUT.encode("utf-16-be"),
        HUT.encode("utf-8-sig"),
        b"\xff\xfe" + HUT.encode(),
        HUT.replace("<Birds>", "<!-- caf\xe9 --><Birds>").encode("cp1252"),
        "\n\n" + HUT.replace("\n", "\r\n") + " junk\0\0",
        HUT.replace('"', "'").lower(),
        HUT.replace("</Level>", "</Slingshot></Camera></Level>"),
        HUT.replace("</Level>", ""),
        HUT.replace(" />", ">"),
        HUT.replace("<Level ", '<Level xmlns="urn:birds" '),
        HUT.replace("<GameObjects>", '<GameObjects><Trigger x="1" y="1"/><!-- <Pig x="9"/> -->'),
        re.sub(r'( [xy]="-?\d)\.', r"\1,", HUT),
        HUT.replace('x="2.7"', 'x=" 27E-1 "'),
    ],
    ids=range(14),
)
def test_other_ways_to_save_it_give_the_same_level(imported, content):
    assert imported(content) == imported(HUT)


@pytest.mark.parametrize(("x", "y"), [(16, -3.27), (14, 5), (-1, 8)])
def test_a_far_or_high_pig_is_brought_within_reach_and_view(imported, x, y):
    perch = f'<Pig type="BasicSmall" x="{x}" y="{y}"/><Platform x="{x}" y="{y - 0.55}"/>'
    scene = imported(HUT.replace(PIG, perch))
    (pig,) = scene.pigs
    assert FittedAim(scene).pulls_to(scene.camera.to_pixels((pig.x, pig.y)))
    columns, rows = scene.camera.to_pixels(outline(pig)).T
    assert columns.max() < 790
    assert rows.min() > 96


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HUT.replace(PIG, ""), "no pigs"),
        (re.sub("<Bird .*?>", "", HUT), "no birds"),
        (HUT.replace('x="-8"', 'x="12"'), "sling stands on the right"),
        (re.sub("<Slingshot.*", "", HUT), "no Slingshot"),
        (HUT.replace("BasicSmall", "PinkPig"), "line 7: unknown pig type 'PinkPig'"),
        (HUT.replace('"wood"', '"gold"'), "unknown block material 'gold'"),
        (HUT.replace('<TNT type=""', '<Novelty type="Fan"'), "unknown object: novelty 'Fan'"),
        (HUT.replace('x="1.3"', 'x="left"'), "line 8: .* a number for x"),
        (HUT.replace('x="1.3"', 'x="nan"'), "within 100"),
        (HUT.replace('x="1.3"', 'x="90"'), "too large for the screen"),
        (HUT.replace('rotation="90"', "rotation=90"), "line 9: damaged XML"),
        (HUT[: HUT.index("<TNT")], "cut off"),
        (HUT.replace("<Level", '<!DOCTYPE Level [<!ENTITY a "aa">]><Level'), "entities"),
        (HUT.replace(PIG, "<a>" * 300 + PIG), "nested more than 256"),
        (HUT.replace(PIG, PIG * 501), "at most 500"),
        (HUT.replace(PIG, PIG * 100), "inside one another"),
        (HUT.replace('scaleX="3"', 'scaleX="100" scaleY="100"'), "a pig leaves the world"),
        (HUT + " " * 2_000_000, "bytes"),
        ("", "no Level element"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_played_is_refused_with_its_cause(imported, content, cause):
    with pytest.raises(InputError, match=rf"hut\.xml: .*{cause}"):
        imported(content)


def test_any_change_gives_a_level_or_an_input_error(imported):
    values = [match.span() for match in re.finditer(r'(?<==")[^"]*', HUT)]
    anywhere = st.integers(0, len(HUT)).map(lambda start: (start, start + 3))
    words = st.floats(-20, 20).map(str) | st.floats().map(str) | st.text(max_size=6)

    @given(
        st.lists(st.tuples(st.sampled_from(values) | anywhere, words), min_size=1, max_size=2), st.binary()
    )
    def check(changes, noise):
        text = HUT
        for (start, end), word in sorted(changes, reverse=True):
            text = text[:start] + word + text[end:]
        for content in (text, noise, b"<Level>" + noise + b"</Level>"):
            try:
                outcome = imported(content).pigs
            except InputError as error:
                outcome = "hut.xml: " in str(error)
            assert outcome

    check()


def test_the_sample_files_import_or_are_refused_for_a_true_reason(shared):
    refused = {}
    for path in (shared / "science-birds-levels").glob("*.xml"):
        try:
            scene = import_level(path).level.scene
        except InputError as error:
            refused[path.stem] = re.search("unknown|no pigs|on the right", str(error))[0]
        else:
            objects = re.findall(rb"<(?:Block|Pig|TNT)\b", path.read_bytes().replace(b"\0", b""))
            assert len(scene.bodies) == len(objects)
            assert stands(scene)
    unknown = dict.fromkeys(("aibirds-08", "aibirds-09", "novphy-01", "novphy-04", "novphy-05"), "unknown")
    assert refused == unknown | {
        "laucalle-01": "no pigs",
        "laucalle-02": "no pigs",
        "novphy-03": "on the right",
    }


def test_a_screenshot_gives_the_level_that_it_shows(tmp_path, site):
    site.put("medium pig", 30, 0)
    site.storey(30, 0, "1x8", "1x10", Material.WOOD)
    truth = site.scene([Bird.BLUE, Bird.BLACK])
    save_picture(tmp_path / "hut.png", draw_play(truth, 0))
    scene = import_level(tmp_path / "hut.png").level.scene
    assert scene.birds == truth.birds
    assert sorted(body.form for body in scene.bodies) == sorted(body.form for body in truth.bodies)
    assert scene.pigs[0].x - scene.pivot[0] == pytest.approx(30, abs=0.5)


def test_a_picture_of_no_level_is_refused(tmp_path):
    save_picture(tmp_path / "won.png", draw_won(1000))
    with pytest.raises(InputError, match=r"won\.png: no level in play"):
        import_level(tmp_path / "won.png")


@pytest.mark.parametrize(("picture", "pigs"), [("levels/19-1.png", 1), ("other-levels/07-1.png", 9)])
def test_real_levels_come_to_rest(real_game, picture, pigs):
    scene = import_level(real_game / picture).level.scene
    assert len(scene.pigs) == pigs
    assert stands(scene)


def test_sources_with_one_stem_get_different_names():
    assert names_for([Path("a/1.png"), Path("a/2.xml")]) == ["1", "2"]
    assert names_for([Path("a/one.png"), Path("b/ONE.png")]) == ["a-one", "b-ONE"]
    assert names_for([Path("a/1.png"), Path("a/1.xml")]) == ["a-1-png", "a-1-xml"]
    assert names_for([Path("t/a/Levels/1.xml"), Path("t/b/Levels/1.xml")]) == ["a-Levels-1", "b-Levels-1"]


def test_objects_after_stray_closing_tags_are_not_lost_in_silence(imported):
    with pytest.raises(InputError, match="stray closing tags"):
        imported(HUT.replace(PIG, PIG + "</Pig>" * 6))
    assert len(imported(HUT.replace(PIG, f"{PIG}<!-- {PIG} -->")).pigs) == 1


@pytest.mark.parametrize(("scale", "ground"), [(8, 384.5), (15.3, 354.5), (19.5, 420.5)])
def test_a_screenshot_keeps_its_view(tmp_path, site, scale, ground):
    site.put("large pig", 25, 0)
    camera = Camera(scale, 60, ground)
    scene = replace(site.scene([Bird.RED]), camera=camera, sling=sling_at((0, 4.5), camera))
    save_picture(tmp_path / "view.png", draw_play(scene, 0))
    seen = import_level(tmp_path / "view.png").level.scene.camera
    assert (seen.pixels_per_metre, seen.ground_y) == (pytest.approx(scale, rel=0.03), ground)

from dataclasses import replace

import pytest

from arena.level_files import Difficulty, Level, add_level
from lab.levels.checking import misplaced, unwon
from lab.levels.generating import quick_level
from lab.levels.importing import find_sources, import_level
from world.errors import InputError
from world.flight import Shot
from world.scene import Bird, Material
from world.settling import stands


@pytest.fixture
def imported(tmp_path):
    def imported(scene, **facts):
        add_level(Level(version=1, name="mine", scene=scene, **facts), tmp_path / "mine.json")
        return import_level(tmp_path / "mine.json")

    return imported


def test_a_sound_level_is_taken_as_it_is(imported, site):
    site.put("small pig", 25, site.put("2x4", 25, site.hill(23, 27, 2), Material.WOOD))
    scene = site.scene([Bird.RED])
    level, warnings = imported(scene, solution=(Shot(0.3),))
    assert (level.scene, level.solution, warnings) == (scene, (Shot(0.3),), [])


def test_what_floats_is_named_and_let_down(imported, site):
    site.put("small pig", 20, 0)
    site.put("2x2", 30, site.put("2x4", 30, 3, Material.WOOD), Material.ICE)
    level, warnings = imported(site.scene([Bird.RED]), solution=(Shot(0.3),))
    assert warnings[0] == "floating: body 2 (wood 2x4 at 30.0, 3.5) and body 3 (ice 2x2 at 30.0, 4.6)"
    assert "does not stand" in warnings[-1]
    assert stands(level.scene)
    assert (level.name, level.solution) == ("mine", ())


def test_a_welded_block_does_not_float_and_a_pig_in_a_hollow_block_does_not_overlap(site):
    site.put("hollow square", 20, 0, Material.WOOD)
    site.put("small pig", 20, 0.4)
    for x in (30, 35):
        site.put("2x4", x, 3, Material.WOOD)
    scene = site.scene([Bird.RED])
    *others, first, second = scene.bodies
    welded = replace(scene, bodies=(*others, replace(first, welds=(0, 1)), replace(second, welds=(1,))))
    assert list(misplaced(welded)) == []


def test_overlaps_with_bodies_and_the_terrain_are_named(site):
    site.put("small pig", 20, 0)
    site.put("2x4", 21, 0, Material.WOOD)
    site.put("tnt", 30, -0.5)
    assert list(misplaced(site.scene([Bird.RED]))) == [
        "overlapping: body 1 (small pig at 20.0, 0.6) with body 2 (wood 2x4 at 21.0, 0.5) "
        "and body 3 (tnt at 30.0, 0.4) with the terrain"
    ]


def test_generated_finals_have_nothing_misplaced():
    assert [fault for seed in range(10) for fault in misplaced(quick_level(Difficulty.FINALS, seed))] == []


def test_a_heap_is_refused(imported, site):
    for _ in range(30):
        site.put("small pig", 20, 0)
    with pytest.raises(InputError, match=r"mine\.json: its objects lie inside one another"):
        imported(site.scene([Bird.RED]))


def test_a_pig_that_no_shot_kills_is_named(safe_pig, lone_pig):
    (warning,) = unwon(safe_pig)
    assert "no way to win" in warning
    assert "medium pig at 30.0" in warning
    assert list(unwon(lone_pig)) == []
    assert list(unwon(lone_pig.model_copy(update={"solution": (Shot(3.0),)}))) == [
        "its solution does not win"
    ]


def test_a_folder_gives_our_levels_but_not_earlier_imports(tmp_path, lone_pig):
    for name in ("mine.json", "shot.json"):
        add_level(lone_pig, tmp_path / name)
    (tmp_path / "shot.png").touch()
    (tmp_path / "labels.json").write_text("{}")
    assert [it.name for it in find_sources([tmp_path], tmp_path / "out")] == ["mine.json", "shot.png"]
    assert [it.name for it in find_sources([tmp_path], tmp_path)] == ["shot.png"]

"""Input past a limit is refused in one line, and text from a file stays text."""

import json
import math
import os
from dataclasses import replace
from pathlib import Path

import pytest

from arena.level_files import level_of, load_level
from lab.shots import recorded
from world.errors import InputError
from world.scene import Body, Material, Shape

BLOCK = Body(Material.WOOD, Shape.RECTANGLE, 20, 5, 1, 1)
STAR = tuple(
    ((1 + it % 2) * math.cos(it * math.pi / 50), (1 + it % 2) * math.sin(it * math.pi / 50))
    for it in range(100)
)
WALL = [replace(BLOCK, x=30 + it % 50, y=0.5 + it // 50) for it in range(1999)]
CROWDS = {
    "heap": [BLOCK] * 1999,
    "heap beside a wall": [BLOCK] * 400 + WALL[:1500],
    "slanted planks that do not touch": [
        replace(BLOCK, x=20 + 0.1 * it, y=50, width=100, height=0.05, angle=0.8) for it in range(1000)
    ],
    "few with many corners": [replace(BLOCK, shape=Shape.POLYGON, corners=STAR)] * 20 + WALL[:100],
}


def with_bodies(level, bodies):
    return level.model_copy(update={"scene": replace(level.scene, bodies=(*level.scene.bodies, *bodies))})


@pytest.mark.parametrize("crowd", CROWDS)
def test_a_crowded_level_is_refused(run_main, lone_pig, crowd):
    Path("crowd.json").write_text(with_bodies(lone_pig, CROWDS[crowd]).model_dump_json())
    assert "pairs may collide" in run_main("levels", "show", "crowd.json")


def test_a_wall_of_the_most_bodies_is_not_crowded(lone_pig):
    assert len(level_of("wall", with_bodies(lone_pig, WALL).scene).scene.bodies) == 2000


def test_a_stored_solution_opens_whatever_its_angle(lone_pig, tmp_path):
    path = tmp_path / "level.json"
    path.write_text(json.dumps(lone_pig.model_dump() | {"solution": [{"angle": 45}]}))
    assert math.sin(load_level(path).solution[0].angle) == pytest.approx(math.sin(45))


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("big.csv", "predict big.csv"),
        ("big.csv", "train --from big.csv"),
        ("big.jsonl", "report big.jsonl --out page.html"),
        ("big.jsonl", "replay big.jsonl"),
        ("data/physics.json", "qualify"),
    ],
)
def test_a_huge_file_is_refused(run_main, name, command):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).touch()
    os.truncate(name, 600 * 10**6)  # a hole, which takes no room
    assert f"{Path(name)}: over " in run_main(*command.split())


def test_a_recording_is_read_line_by_line(tmp_path):
    path = tmp_path / "round1.jsonl"
    path.write_text('{"event": "recording", "version": 1}\n{"event": "cleared", "seconds": 1}\n')
    os.truncate(path, 400 * 10**6)
    records = recorded.read_records(path)
    assert next(records).event == "cleared"
    with pytest.raises(InputError, match="line 3 is over 20 MB"):
        next(records)


def test_escape_codes_in_names_are_shown_as_text(run_main, lone_pig, capsys):
    name = "a\x1b]0;title\x07\N{NARROW NO-BREAK SPACE}PM"
    Path("level.json").write_text(lone_pig.model_copy(update={"name": name}).model_dump_json())
    run_main("levels", "show", "level.json")
    for shown in (capsys.readouterr().out, run_main("qualify", "--levels", name)):
        assert "a\\x1b]0;title\\x07\N{NARROW NO-BREAK SPACE}PM" in shown

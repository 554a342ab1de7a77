import json
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from arena.level_files import Difficulty, load_levels
from fowlplay.cli import app
from lab.levels.generating import generate_level
from lab.levels.proving import wins
from world.errors import InputError
from world.tuning import shipped_physics

XML = """<Level><Bird type="BirdRed"/><Slingshot x="-8"/><Pig type="BasicBig" x="{x}" y="-3"/></Level>"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the lines of JSON, and what ended the command."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(app, ["levels", *arguments, "--json"])
        return [json.loads(line) for line in result.stdout.splitlines()], result.exception

    return run


def test_a_bad_file_does_not_stop_the_others(run):
    Path("a.xml").write_text("nonsense")
    Path("b.xml").write_text(XML.format(x=2))
    Path("empty").mkdir()
    lines, error = run("import", "missing.png", "empty", ".", "--out", "out")
    assert [line["source"] for line in lines] == ["missing.png", "empty", "a.xml", "b.xml"]
    assert ["error" in line for line in lines] == [True, True, True, False]
    assert load_levels(lines[-1]["level"])[0].name == "b"
    assert isinstance(error, InputError)


def test_importing_again_is_harmless_and_never_overwrites(run):
    Path("a.xml").write_text(XML.format(x=2))
    for _ in range(2):
        assert run("import", "a.xml", "--out", "out")[1] is None
    first = load_levels("out")
    Path("a.xml").write_text(XML.format(x=3))
    lines, _ = run("import", "a.xml", "--out", "out")
    assert "exists and differs" in lines[0]["error"]
    assert load_levels("out") == first


def test_show_lists_a_set_and_draws_it(run):
    lines, error = run("show", "starter", "--out", "sheet.png")
    assert error is None
    assert [line["name"] for line in lines] == [level.name for level in load_levels("starter")]
    with Image.open("sheet.png") as sheet:
        assert sheet.size == (3 * 840, 3 * 480)
    run("show", "starter", "--out", "pictures")
    assert len(list(Path("pictures").glob("*.png"))) == 8


def test_a_seed_gives_one_level_that_can_be_won(run):
    lines, error = run("generate", "--difficulty", "easy", "--count", "1", "--seed", "3", "--out", "out")
    assert error is None
    (level,) = load_levels(lines[0]["level"])
    assert level == generate_level(Difficulty.EASY, 3, 1)
    assert wins(level.scene, level.solution, shipped_physics())

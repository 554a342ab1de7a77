import json
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from arena.level_files import Difficulty, add_level, load_levels
from fowlplay.cli import app
from lab.levels.generating import generate_level
from lab.levels.proving import wins
from tests.support import game_file, item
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


def test_import_warns_of_a_level_that_it_cannot_win(run, safe_pig):
    add_level(safe_pig, Path("safe.json"))
    (line,), error = run("import", "safe.json", "--out", "out")
    assert error is None
    assert "no way to win" in line["warnings"][0]
    assert run("import", "safe.json", "--out", "out", "--no-search")[0][0]["warnings"] == []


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


def test_the_games_files_are_imported_and_shown_beside_ours_with_what_was_left_out(run):
    blocks = [item("PIG_HELMET", 70, -2), item("MISC_GOLDEN_EGG", 60, -2)]
    Path("final.json").write_text(json.dumps(game_file(blocks)))
    Path("labels.json").write_text("{}")
    (line,), _ = run("import", ".", "--out", "out")
    assert (line["source"], line["left_out"]) == ("final.json", ["'MISC_GOLDEN_EGG' left out"])
    Path("final.json").rename("out/theirs.json")
    ours, theirs = run("show", "out")[0]
    assert ours["left_out"] == theirs["left_out"] == line["left_out"]
    assert load_levels("out")[0].scene == load_levels("out")[1].scene


def test_export_names_files_as_the_game_does_and_replaces_none(run):
    lines, _ = run("export", "starter", "--out", "out")
    assert [Path(line["level"]).name for line in lines] == [f"Level1-{n}.json" for n in range(1, 9)]
    Path("out/Level1-2.json").write_text("mine")
    lines, error = run("export", "starter", "--out", "out")
    assert [number for number, line in enumerate(lines, 1) if "error" in line] == [2]
    assert "exists and differs" in str(error)
    assert Path("out/Level1-2.json").read_text() == "mine"


def test_a_name_cannot_command_the_terminal(tmp_path, lone_pig):
    add_level(lone_pig.model_copy(update={"name": "\x1b[2J", "left_out": ("\x07",)}), tmp_path / "a.json")
    text = CliRunner().invoke(app, ["levels", "show", str(tmp_path)]).stdout
    assert r"\x1b[2J: birds" in text
    assert text.strip().isprintable()

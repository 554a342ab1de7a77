"""No command replaces a file of the user's own, and each can replace what it wrote itself."""

import shutil
from pathlib import Path

import pytest

from arena.level_files import add_level

RECORDING = Path(__file__).parents[2] / "promises/release/recording"


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("see round/round1-0001.png --out out", "round-round1-0001.png"),
        ("replay round/round1-0001.png --agent naive --out out", "round-round1-0001.png"),
        ("levels show level.json --out out", "level-1.drawn.png"),
        *((f"levels show level.json --out out/a.{it}", f"a.{it}") for it in ("png", "jpg", "webp")),
        *((f"report round/round3.jsonl --out out/a.{it}", f"a.{it}") for it in ("html", "gif", "webp")),
    ],
)
def test_a_drawing_replaces_only_a_drawing(run_main, tmp_path, lone_pig, line, written):
    shutil.copytree(RECORDING, "round")
    add_level(lone_pig, tmp_path / "level.json")
    assert not run_main(*line.split())
    assert not run_main(*line.split())
    Path("out", written).write_text("my notes on fowlplay")
    assert written in run_main(*line.split())
    assert Path("out", written).read_text() == "my notes on fowlplay"


@pytest.mark.parametrize("name", ["results.json", "chart.png"])
def test_a_tournament_replaces_only_a_tournaments_results(run_main, name):
    Path(name).write_text("mine")
    assert name in run_main("tournament", "--agent", "naive", "--minutes", 1, "--out", ".")
    assert list(Path().iterdir()) == [Path(name)]
    assert Path(name).read_text() == "mine"

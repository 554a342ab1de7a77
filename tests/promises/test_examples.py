"""The release's examples and code samples, run as its docs say."""

import re
import runpy
import sys
from pathlib import Path

import pytest

from fowlplay import Experience, Standing

OPEN = "levels/1-open.json"
OPENING = "recording/round1-0001.png"
LEAST_WIN = 5000


@pytest.fixture
def script(release, monkeypatch, capsys):
    def script(*arguments):
        monkeypatch.setattr(sys, "argv", list(arguments))
        runpy.run_path(arguments[0], run_name="__main__")
        return capsys.readouterr().out

    return script


def test_the_agent_of_the_readme_and_of_the_manual_wins(json_of):
    assert Path("examples/highest_pig.py").read_text().endswith(Path("samples/mine.py").read_text())
    [result] = json_of(f"qualify --agent samples/mine.py:HighestPig --levels {OPEN} --minutes 1 --seed 1")
    assert result["total"] > LEAST_WIN


def test_highest_pig_aims_where_it_did(json_of):
    [line] = json_of(f"replay {OPENING} --agent examples/highest_pig.py:HighestPig")
    assert line["shot"] == pytest.approx({"x": 187, "y": 335, "dx": -993, "dy": 111, "tap_ms": 0}, abs=10)


def test_choose_levels_keeps_the_shots_of_ber_and_has_its_own_order(json_of):
    [line] = json_of(f"replay {OPENING} --agent examples/choose_levels.py:WeakestFirst")
    assert line["shot"] == json_of(f"replay {OPENING} --agent ber")[0]["shot"]
    agent = runpy.run_path("examples/choose_levels.py")["WeakestFirst"]()
    assert agent.next_level([Standing(level=1, best=900), Standing(level=2, best=800)], 60) == 2


def test_local_round(script):
    printed = script("examples/local_round.py", OPEN, "1")
    best, total = re.fullmatch(r"level 1: (\d+) in [1-9] attempts\ntotal: (\d+)\n", printed).groups()
    assert int(best) == int(total) > LEAST_WIN


def test_listen_to_events(script):
    printed = script("examples/listen_to_events.py", OPEN, "1")
    assert re.search(r"\d s: the red bird earns \d+\n", printed)
    assert " s: level 1 is won\n" in printed


def test_predict_shot(script):
    printed = script("examples/predict_shot.py", OPENING, "7")
    points, spread = map(int, re.fullmatch(r"(\d+) points, give or take (\d+)\n", printed).groups())
    assert points == pytest.approx(6460, rel=0.4)
    assert spread > 0


def test_read_screenshot(script):
    page, birds, *bodies = script("examples/read_screenshot.py", "recording/round1-0004.png").splitlines()
    assert (page, birds) == ("page: playing, score: 1320", "birds: yellow")
    assert bodies == ["pig (medium pig) at 30.0 m, 0.9 m up"]


def test_the_race_of_the_tree_search(script):
    assert re.fullmatch(r"\{'heuristic': '\w+', 'macro_length': \d\}\n", script("samples/race.py"))
    matches = Experience(Path("race")).matches()
    assert len(matches) == 30
    assert any(match.won and match.score == 30 for match in matches)

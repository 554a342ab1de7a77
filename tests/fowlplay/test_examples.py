import ast
import math
import re
import runpy
import sys
import typing
from dataclasses import replace
from pathlib import Path

import pytest

import fowlplay
from arena.art import draw_play
from arena.level_files import add_level
from client.agents.loading import load_agent
from fowlplay import Attempt, Standing
from vision.pictures import save_picture

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path, lone_pig):
    monkeypatch.chdir(tmp_path)
    save_picture(Path("a.png"), draw_play(lone_pig.scene, 1230))
    add_level(lone_pig, Path("level.json"))

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_read_screenshot(run):
    assert re.search(
        r"score: 1230\nbirds: red red red\npig .* at 2[45]\.", run("read_screenshot.py", "a.png")
    )


def test_predict_shot(run, lone_pig):
    angles = math.degrees(fowlplay.plain_shot(lone_pig.scene).angle), 45
    hit, miss = (int(run("predict_shot.py", "a.png", angle).split()[0]) for angle in angles)
    assert hit > miss + 2000


def test_local_round(run):
    assert int(run("local_round.py", "level.json", 1).split()[-1]) > 25000


def test_listen_to_events(run):
    assert re.search(r"red bird earns \d+\n.* level 1 is won", run("listen_to_events.py", "level.json", 1))


def test_look_ahead_aims_at_the_pig_that_it_can_reach(safe_pig, lone_pig):
    agent = load_agent(f"{EXAMPLES / 'look_ahead.py'}:LookAhead")
    hidden, open_pig = safe_pig.scene.pigs[0], replace(lone_pig.scene.pigs[0], x=42)
    scene = replace(safe_pig.scene, bodies=(hidden, open_pig))
    left = fowlplay.simulate(scene, agent.shoot(fowlplay.Turn(scene, math.inf))).scene.pigs
    assert [round(pig.x) for pig in left] == [round(hidden.x)]


def test_choose_levels():
    agent, tried = load_agent(f"{EXAMPLES / 'choose_levels.py'}:WeakestFirst"), (Attempt((), True, 1),)
    standings = [Standing(1, 9000, attempts=tried), Standing(2, 7000, attempts=tried), Standing(3, 9500)]
    assert [agent.next_level(it, 60) for it in (standings, standings[:2])] == [3, 2]


def test_the_search_example_learns_and_leaves_the_data_folder_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = (ROOT / "docs/meta-mcts.md").read_text("utf-8").split("```python")[1].split("```")[0]
    exec(code.replace("range(30)", "range(3)"), {})
    assert "macro_length" in capsys.readouterr().out
    assert len(fowlplay.Experience(Path("race")).matches()) == 3
    assert not fowlplay.Experience().folder.exists()


def test_the_learning_example_plays_an_episode_and_is_an_agent(tmp_path, capsys, lone_pig):
    code = (ROOT / "docs/learning.md").read_text("utf-8").split("```python")[1].split("```")[0]
    (tmp_path / "mine.py").write_text(code, "utf-8")
    agent = runpy.run_path(str(tmp_path / "mine.py"), run_name="__main__")["Mine"]()
    assert re.fullmatch(r"(True [1-9]\d+|False 0)\n", capsys.readouterr().out)
    assert fowlplay.simulate(lone_pig.scene, agent.shoot(fowlplay.Turn(lone_pig.scene, math.inf))).won


def test_the_evaluate_example(capsys):
    code = (ROOT / "docs/evaluate.md").read_text("utf-8").split("```python")[1].split("```")[0]
    exec(code.replace("seeds=2", "cores=1"), {})
    assert "Lob less ber: -" in capsys.readouterr().out


def test_examples_import_nothing_of_ours_but_fowlplay():
    nodes = [node for path in EXAMPLES.glob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    others = {*sys.stdlib_module_names, "gymnasium", "stable_baselines3", "torch"}
    assert {it for it in modules if it.partition(".")[0] not in others} == {"fowlplay"}


def test_the_api_page_has_a_row_for_each_public_name_and_no_other():
    first_cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/api.md").read_text("utf-8"), re.MULTILINE)
    events = {f"events.{it.__name__}" for it in typing.get_args(fowlplay.events.Event)}
    assert set(re.findall(r"`(.*?)`", "".join(first_cells))) == {*fowlplay.__all__, *events}

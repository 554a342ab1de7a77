import asyncio
import json
import os
import re
import socket
import subprocess
import time
import tomllib
from pathlib import Path

import pytest

from arena.art import draw_play, draw_won
from arena.level_files import DEFAULT_SET, add_level
from arena.server import ADMISSION
from learner.store.experience import Experience
from protocol import messages as m
from protocol.connection import Connection
from tests.support import PROGRAM
from vision.pictures import save_picture
from world.forecast import ROLLOUTS

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def run(run_main, capsys):
    return lambda *arguments: (run_main(*arguments) or 0, capsys.readouterr().out)


@pytest.fixture
def run_json(run):
    def run_json(*arguments):
        status, out = run(*arguments, "--json")
        assert status == 0
        return [json.loads(line) for line in out.splitlines()]

    return run_json


@pytest.fixture
def level(tmp_path, lone_pig):
    add_level(lone_pig, tmp_path / "level.json")
    return tmp_path / "level.json"


def test_a_round_is_recorded_replayed_and_trained_on(run_json, level, tmp_path):
    (result,) = run_json("qualify", "--levels", level, "--minutes", 1, "--agent", "ber", "--record", "round")
    assert set(result) == {"total", "levels", "game_seconds", "fallback_shots", "errors"}
    assert set(result["levels"][0]) == {"level", "best", "attempts", "shots"}
    assert result["total"] == result["levels"][0]["best"] > 0

    replayed = run_json("replay", "round", "--agent", "ber", "--out", "drawn")
    assert len(replayed) == len(list(tmp_path.glob("round/*.png"))) == len(list(tmp_path.glob("drawn/*.png")))
    assert replayed[0]["shot"] == replayed[0]["recorded"]
    assert set(replayed[0]["shot"]) == {"x", "y", "dx", "dy", "tap_ms"}
    assert replayed[1]["shot"] is None

    new_shots = [run_json("train", "--from", "round")[0]["new_shots"] for _ in range(2)]
    assert new_shots[0] > new_shots[1] == 0
    assert {"weights.npz", "physics.json"} <= {path.name for path in Experience().folder.glob("practice/*")}


def test_matches_of_the_tree_search_are_stored(run_json):
    assert run_json("train", "--matches", 1, "--seed", 3)[0]["matches"] == 1
    (match,) = Experience().matches()
    assert match.context.game == "angry birds"


def test_help_shows_the_defaults_that_it_is_too_slow_to_import(run):
    for command, default in (("predict", ROLLOUTS), ("qualify", DEFAULT_SET)):
        assert f"[default: {default}]" in " ".join(run(command, "--help")[1].split())


def test_the_closing_table(run, level):
    status, out = run("qualify", "--levels", level, "--minutes", 1, "--agent", "naive", "--aim", "fitted")
    assert status == 0
    assert "Total" in out
    assert re.search(r"Total.* 25,\d{3} ", out)


def test_see_and_predict(run_json, tmp_path, lone_pig):
    save_picture(tmp_path / "a.png", draw_play(lone_pig.scene, 1230))
    save_picture(tmp_path / "b.png", draw_won(45600))
    playing, won = run_json("see", tmp_path, "--out", "drawn")
    assert (playing["page"], playing["score"], playing["birds"]) == ("playing", 1230, ["red"] * 3)
    assert (len(playing["pigs"]), playing["tnt"], playing["blocks"]) == (1, [], [])
    assert (won["page"], won["score"], won["pigs"]) == ("won", 45600, [])

    shot = ",".join(map(str, run_json("replay", "a.png", "--agent", "ber")[0]["shot"].values()))
    rows = ["before,x,y,dx,dy,tap_ms", f"a.png,{shot}", "a.png,187,335,-70,70,0", f"b.png,{shot}"]
    off_the_bird = "a.png,300,335,-213,10,0"
    (tmp_path / "shots.csv").write_text("\n".join([*rows, off_the_bird]))
    hit, miss, no_level, dud = run_json("predict", "shots.csv", "--model", "ber")
    assert (hit["row"], miss["points"], no_level["points"], dud["points"]) == (1, 0, None, None)
    assert hit["points"] > 2000
    assert hit["path"][0] == [187, 335]
    hit, miss, no_level, _ = run_json("predict", "shots.csv")
    assert (hit["clear_chance"], miss["clear_chance"], no_level["points"]) == (1, 0, None)
    assert hit["points"] > miss["points"] + 2000


def test_one_bad_picture_does_not_stop_the_rest(run, tmp_path):
    (tmp_path / "1.png").write_text("no picture")
    save_picture(tmp_path / "2.png", draw_won(100))
    status, out = run("see", tmp_path, "--json")
    assert "1.png" in status
    assert json.loads(out)["score"] == 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("qualify --minutes 0", "--minutes"),
        ("qualify --agent naive --levels nowhere", "nowhere"),
        ("qualify --agent nobody", "nobody"),
        ("qualify --agent naive --record level.json", "level.json"),
        ("qualify --thinking 0", "--thinking"),
        ("see", "PATHS"),
        ("see level.json", "not a PNG"),
        ("replay --agent naive gone.png", "gone.png"),
        ("predict gone.csv", "gone.csv"),
        ("predict level.json", "column"),
        ("train --blank", "--out"),
        ("train --out level.json", "level.json"),
        ("play --agent naive --host a..b", "no server answers"),
        ("serve --host a..b", "cannot listen"),
        ("fly", "fly"),
    ],
)
def test_a_mistake_ends_with_one_line_that_names_the_cause(run, level, arguments, cause):
    status, out = run(*arguments.split())
    assert (out, "\n" in status) == ("", False)
    assert cause.lower() in status.lower()


def test_replay_names_a_faulty_agents_line(run, tmp_path, lone_pig):
    save_picture(tmp_path / "a.png", draw_play(lone_pig.scene, 0))
    (tmp_path / "bad.py").write_text("import fowlplay\nclass A(fowlplay.Agent):\n    def shoot(s, t): 1 / 0")
    assert "bad.py:3" in run("replay", "a.png", "--agent", "bad.py:A")[0]


def test_a_closed_log_pipe_does_not_end_the_round(level):
    command = [PROGRAM, "qualify", "--levels", level, "--minutes", "1", "--agent", "naive", "-v", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as round_:
        round_.stderr.close()
        assert json.loads(round_.stdout.read())["total"] > 25000


def test_doctor_passes_a_sound_install_and_names_a_damaged_file(run, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", None)
    findings = {
        it["check"]: it["ok"]
        for it in map(json.loads, run("doctor", "--record", "a/b", "--json")[1].splitlines())
    }
    assert all(findings[check] for check in ("install", "stored data", "agent"))
    assert "recording" in findings
    Experience().folder.mkdir()
    (Experience().folder / "physics.json").write_text("{")
    status, out = run("doctor", "--agent", "naive")
    assert "stored data" in status
    assert "physics.json" in out


async def test_serve_keeps_the_clients_time(level):
    server = await asyncio.create_subprocess_exec(
        PROGRAM, "serve", "--port", "0", "--levels", level, stderr=-1
    )
    try:
        port = int((await server.stderr.readline()).split(b"127.0.0.1:")[1].split(b";")[0])
        async with await Connection.open(port=port) as connection:
            start = time.monotonic()
            await connection.ask(m.Configure(1))
            await connection.ask(m.CurrentLevel())
            assert time.monotonic() - start > 0.9 * ADMISSION  # which the round is charged
    finally:
        server.kill()
        await server.communicate()


def test_play_against_serve_with_a_damaged_database(run_json, level):
    Experience().folder.mkdir()
    (Experience().folder / "experience.sqlite").write_text("cut short")
    command = [PROGRAM, "serve", "--port", "0", "--levels", level, "--minutes", "1", "--skip-waits"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"COLUMNS": "500"}
    ) as server:
        try:
            port = int(server.stderr.readline().split("127.0.0.1:")[1].split(";")[0])
            (result,) = run_json("play", "--port", port, "--safe-shots", "--agent", "ber")

            async def scores_of_next_round():
                async with await Connection.open(port=port) as connection:
                    await connection.ask(m.Configure(m.DEFAULT_TEAM))
                    return await connection.ask(m.MyScores())

            assert asyncio.run(scores_of_next_round()) == (0,)
        finally:
            server.kill()
    assert result["total"] > 25000
    assert list(Experience().folder.rglob("*.sqlite")) == [Experience().folder / "practice/experience.sqlite"]


def test_the_example_agent_wins_and_what_agents_print_stays_out_of_the_json(run_json, level, tmp_path):
    noisy = (
        (EXAMPLES / "highest_pig.py")
        .read_text()
        .replace("        pig =", "        print('hm')\n        pig =")
    )
    assert "print" in noisy
    (tmp_path / "noisy.py").write_text(noisy)
    (result,) = run_json("qualify", "--levels", level, "--minutes", 1, "--agent", "noisy.py:HighestPig")
    assert result["total"] > 0


def test_replay_gives_a_legal_shot_for_every_real_picture_with_a_bird_and_a_pig(run_json, real_game):
    replayed = run_json("replay", real_game / "levels", real_game / "other-levels", "--agent", "ber")
    assert len(replayed) == 75
    replayed += run_json("replay", *sorted(real_game.glob("*levels/*.png"))[::25], "--thinking", 0.01)
    for line in replayed:
        drag = m.Drag(**line["shot"])
        assert drag.is_allowed
        assert drag.dx < 0 <= drag.tap_ms


def test_the_version_is_the_projects(run):
    project = tomllib.loads((EXAMPLES.parent / "pyproject.toml").read_text("utf-8"))["project"]
    assert run("--version") == (0, f"fowlplay {project['version']}\n")

import csv
import json
import random
import shlex
from pathlib import Path

import pytest

from arena.level_files import Level, add_level
from fowlplay import Agent, Bird, InputError, Material, SearchAgent, Shot, evaluate, plain_shot
from tests.support import Plain
from world.physics import Simulation

COUNTING = """
import pathlib, fowlplay
class Mine(fowlplay.Agent):
    def shoot(self, turn):
        print("chatter")
        with open("shots", "a") as file:
            file.write(".")
        if pathlib.Path("stop").exists() and len(turn.scene.birds) == 2:
            raise KeyboardInterrupt
        nudge = float(pathlib.Path("weights").read_text())
        return fowlplay.Shot(fowlplay.plain_shot(turn.scene).angle + nudge)
"""


@pytest.fixture
def huts(site):
    for x in (28, 40):
        site.put("small pig", x, 0)
        site.storey(x, 0, "1x4", "1x8", Material.WOOD)
    return Level(version=1, name="huts", scene=site.scene([Bird.YELLOW, Bird.BLUE, Bird.RED]))


@pytest.fixture
def run(run_main, capsys, tmp_path, lone_pig, safe_pig):
    for number, level in enumerate((lone_pig, safe_pig)):
        add_level(level, tmp_path / "levels" / f"{number}.json")

    def run(line, *more):
        status = run_main("evaluate", "--levels", "levels", "--cores", 1, *line.split(), *more)
        return status or capsys.readouterr().out

    return run


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


class Dice(Agent):
    def shoot(self, turn):
        return Shot(random.uniform(0.1, 0.5))


def test_the_command_gives_differences_in_the_order_given_and_tells_why_a_level_was_lost(run):
    found = json.loads(run("--agent naive --agent ber --seeds 2 --attempts 2 --out out --json"))
    naive, ber = found["agents"].values()
    [difference] = found["differences"]
    assert (difference["first"], difference["second"], found["winner"]) == ("naive", "ber", None)
    assert difference["low"] <= difference["mean"] <= difference["high"]
    assert difference["mean"] == pytest.approx(naive["mean"] - ber["mean"], abs=0.1)
    games = [it for it in rows_of("out/games.csv") if it["agent"] == "ber"]
    assert (ber["cleared"], ber["mean"]) == (0.5, sum(int(it["score"]) for it in games) / 4)
    lost = [it for it in rows_of("out/shots.csv") if (it["agent"], it["level"]) == ("naive", "safe pig")]
    assert len(lost) == 8
    assert {it["pigs_left"] for it in lost} == {"1"}
    assert "hill" in {it["meets"] for it in lost}
    assert "lost safe pig" in run("--agent ber")


def test_agents_meet_the_same_luck_and_seeds_differ(huts):
    games = evaluate([Plain, Plain], [huts], seeds=3, attempts=2, cores=1).games
    assert [it.agent for it in games[:2]] == ["Plain", "Plain (2)"]
    assert [it.shots for it in games[::2]] == [it.shots for it in games[1::2]]
    assert len({it.shots for it in games}) == 3


@pytest.mark.parametrize("world", ["own", "other"])
def test_a_game_is_the_same_on_any_cores_and_among_any_levels(huts, lone_pig, world):
    agents, state = {"search": "search", "naive": "naive", "dice": lambda: Dice()}, random.getstate()
    alone = evaluate(agents, huts, rollouts=20, seed=2, world=world, cores=1).games
    assert random.getstate() == state
    assert evaluate(agents, [lone_pig, huts], seeds=2, rollouts=20, world=world, cores=2).games[-3:] == alone


@pytest.mark.parametrize("rollouts", [1, 30])
def test_rollouts_bound_each_shot_of_a_search_whatever_it_asks_for(huts, monkeypatch, rollouts):
    simulated, counts, play = [], [], Simulation.play
    monkeypatch.setattr(Simulation, "play", lambda *a, **k: (simulated.append(1), play(*a, **k)))

    class Greedy(SearchAgent):
        def __init__(self):
            super().__init__(thinking=100, cores=4)

        def shoot(self, turn):
            simulated.clear()
            decision = super().shoot(turn)
            counts.append(len(simulated))
            return decision

    evaluate(Greedy, [huts], attempts=2, rollouts=rollouts, cores=1)
    assert len(counts) > 1
    assert all(0.7 * rollouts <= count <= rollouts for count in counts)


def test_an_agent_that_thinks_until_its_time_is_up_gets_as_many_looks_as_rollouts(lone_pig):
    looks = []

    class Patient(Agent):
        def shoot(self, turn):
            while turn.seconds_left > 0:
                looks.append(1)
            return plain_shot(turn.scene)

    assert evaluate(Patient, [lone_pig], rollouts=50, variation=0, cores=1).agents["Patient"].cleared == 1
    assert len(looks) == 50


def test_an_agent_learns_of_an_attempts_end_as_in_a_round(safe_pig):
    has_ended = []

    class Learning(Plain):
        def learn(self, outcome):
            has_ended.append(outcome.after is None)

    evaluate(Learning, [safe_pig], attempts=2, cores=1)
    assert has_ended == [False, True] * 2


def test_a_failing_agent_gets_fallback_shots_and_one_traceback(lone_pig, caplog):
    class Broken(Agent):
        def shoot(self, turn):
            return 1 / 0

    evaluation = evaluate(Broken, [lone_pig], seeds=3, variation=0, cores=1)
    assert evaluation.agents["Broken"].fallback_shots == 3
    assert "ZeroDivisionError" in str(evaluation)
    assert caplog.text.count("return 1 / 0") == 1


@pytest.mark.parametrize(("weights", "is_kept"), [("0", True), ("0.001", False)])
def test_an_interrupted_run_goes_on_unless_the_agent_has_changed(run, weights, is_kept):
    Path("mine.py").write_text(COUNTING)
    Path("weights").write_text("0")
    Path("stop").touch()
    line = "--agent mine.py:Mine --seeds 3 --variation 0 --json"
    assert run(line) == 130
    for name in ("stop", "shots"):
        Path(name).unlink()
    Path("weights").write_text(weights)
    resumed = json.loads(run(line))
    # One shot checks the agent, the three kept games took one each, and the other three take two.
    assert len(Path("shots").read_text()) == 1 + 3 * (not is_kept) + 6
    anew = json.loads(run(line))
    assert resumed["folder"] != anew["folder"]
    assert rows_of(f"{resumed['folder']}/shots.csv") == rows_of(f"{anew['folder']}/shots.csv")


def test_a_folder_keeps_our_agents_games_even_if_its_last_line_was_cut_off(run, monkeypatch):
    first = run("--agent ber --out out")
    with Path("out/kept-games.jsonl").open("a") as file:
        file.write('\n{"fingerprint": "cut o')
    monkeypatch.setattr(Simulation, "play", None)
    assert run("--agent ber --out out") == first
    with pytest.raises(TypeError):
        run("--agent ber --out out --attempts 2")


def test_a_lost_game_is_recorded_for_report_and_replay(run, run_main, capsys):
    run("--agent ber --attempts 2 --record kept --out out --only", "safe pig")
    [game] = rows_of("out/games.csv")
    assert not run_main("report", game["recording"])
    assert "attempts 2, shots 4" in capsys.readouterr().out
    Path("spy.py").write_text(
        "import fowlplay\nclass Spy(fowlplay.Agent):\n  def shoot(self, turn):\n"
        "    print([len(it.shots) for it in (turn, *turn.attempts)])\n    return fowlplay.Shot(0.5)"
    )
    assert not run_main("replay", game["recording"], "--agent", "spy.py:Spy", "--attempt", 2, "--shot", 2)
    out, told = capsys.readouterr()
    assert (out.count("\n"), "attempt 2, shot 2" in out, told.strip()) == (1, True, "[1, 2]")


def test_the_command_that_is_offered_for_a_lost_game_repeats_it_and_leaves_the_tables(run, run_main, capsys):
    told = run("--agent ber --seed 4 --seeds 2 --attempts 2 --variation 2 --world other --out out")
    shots = rows_of("out/shots.csv")
    assert not run_main(*shlex.split(told.partition("lost game: fowlplay")[2]), "--cores", 1, "--json")
    again = rows_of(f"{json.loads(capsys.readouterr().out)['folder']}/shots.csv")
    assert again == [it for it in shots if (it["level"], it["seed"]) == ("safe pig", "4")]
    assert (rows_of("out/shots.csv"), len(list(Path("lost").iterdir()))) == (shots, 1)


def test_names_stay_text_in_tables_and_paths(lone_pig, tmp_path):
    sly = lone_pig.model_copy(update={"name": "=1+1/../../\x1b[2J"})
    evaluation = evaluate("ber", [sly, sly], cores=1, out=tmp_path / "out", record=tmp_path / "kept")
    games = rows_of(tmp_path / "out/games.csv")
    assert [it["level"][:2] for it in games] == ["'="] * 2
    assert all(Path(it["recording"]).resolve().parents[1] == tmp_path / "kept" for it in games)
    assert evaluation.games[0].level != evaluation.games[1].level


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "--agent"),
        ("--agent ber --agent bear", "unknown agent"),
        ("--agent ber --only pig", "no level is named 'pig'"),
        ("--agent ber --rollouts 0", "--rollouts"),
        ("--agent ber --seeds 1000000", "at most"),
        ("--agent ber --out .", "games.csv"),
    ],
)
def test_a_mistake_is_named_before_anything_is_played(run, line, cause):
    Path("games.csv").write_text("my own")
    assert cause in run(line)
    assert Path("games.csv").read_text() == "my own"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"agents": [Plain()]}, "give a class"),
        ({"seeds": 0.5}, "seeds"),
        ({"seed": None}, "seed"),
        ({"variation": 100}, "from 0 to 3"),
        ({"world": "real"}, "own or other"),
        ({"levels": [3]}, "give a Level"),
    ],
)
def test_a_mistake_in_python_is_named(lone_pig, given, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(**{"agents": "ber", "levels": lone_pig} | given)

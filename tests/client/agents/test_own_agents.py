"""A user's own agent gets what ours get, and its failures are seen."""

import io
import json
import math
import pdb
import subprocess
import sys
import time
import traceback

import pytest

from arena.level_files import add_level
from client.agent import Outcome, Turn
from client.agents.loading import load_agent
from client.round import shooter
from client.round.deadline_thread import DeadlineThread
from fowlplay import AgentOptions, Experience, InputError, SearchAgent, qualify
from fowlplay.cli.run_tournament import run_tournament
from lab.compare.formats import Plan
from protocol.clock import Clock
from tests.support import WIN, Plain

AGENTS = """
import itertools
import fowlplay

class Search(fowlplay.SearchAgent):
    pass

class OwnConstructor(fowlplay.SearchAgent):
    def __init__(self):
        super().__init__()

class Fixed(fowlplay.SearchAgent):
    def __init__(self):
        super().__init__(thinking=7)

class Ber(fowlplay.BerAgent):
    pass

class Naive(fowlplay.NaiveAgent):
    pass

class Broken(fowlplay.Agent):
    calls = itertools.count()

    def __init__(self):
        self.options = fowlplay.AgentOptions.current()

    def shoot(self, turn):
        raise ValueError(f"slip {next(self.calls)}")
"""
ERROR = f"the agent failed to shoot: ValueError: slip 0 (own.py:{AGENTS.count(chr(10))})"


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "own.py").write_text(AGENTS)
    return tmp_path / "own.py"


@pytest.mark.parametrize("name", ["Search", "OwnConstructor"])
def test_a_subclass_of_search_gets_the_options(own, name):
    ours, theirs = (load_agent(it, seed=3, thinking=0.5, cores=0) for it in ("search", f"{own}:{name}"))
    assert (theirs.thinking_limit, theirs._runner._cores) == (0.5, 0)
    assert theirs._chance.getstate() == ours._chance.getstate()
    assert SearchAgent(cores=0).thinking_limit == math.inf


def test_a_constructors_own_value_wins_and_any_agent_can_read_the_options(own):
    assert load_agent(f"{own}:Fixed", thinking=0.5, cores=0).thinking_limit == 7
    assert load_agent(f"{own}:Broken", seed=3, cores=1).options == AgentOptions(cores=1, seed=3)


@pytest.mark.parametrize("name", ["Ber", "Naive"])
def test_a_subclass_shoots_as_its_base_does_with_the_same_seed_and_aim(own, name, safe_pig):
    def shots(name, aim):
        agent = load_agent(name, seed=3, aim=aim)
        return [agent.shoot(Turn(safe_pig.scene, math.inf)) for _ in range(4)]

    assert (
        shots(f"{own}:{name}", "fitted") == shots(name.lower(), "fitted") != shots(name.lower(), "official")
    )


def test_a_subclass_of_ber_stores_its_shots(own, lone_pig):
    experience, scene = Experience(), lone_pig.scene
    known, agent = experience.ensemble().shots, load_agent(f"{own}:Ber", experience=experience)
    agent.learn(Outcome(1, scene, agent.shoot(Turn(scene, math.inf)), 5000, is_real=True))
    assert experience.ensemble().shots == known + 1


def test_a_file_that_exits_is_no_agent(own):
    own.write_text("raise SystemExit")
    with pytest.raises(InputError, match="SystemExit"):
        load_agent(f"{own}:Ber")


def test_from_python_the_first_traceback_is_shown_and_the_result_counts(own, lone_pig):
    add_level(lone_pig, level := own.with_name("level.json"))
    script = f"""{AGENTS}
import asyncio, json, sys
print(json.dumps(asyncio.run(fowlplay.qualify(Broken(), sys.argv[1], 1, 1)).as_json()))"""
    own.write_text(script)
    done = subprocess.run([sys.executable, own, level], capture_output=True, text=True, timeout=60)
    result = json.loads(done.stdout)
    shots = result["levels"][0]["shots"]
    assert (result["fallback_shots"], result["errors"]) == (shots, {ERROR: shots})
    assert (shots > 1, done.stderr.count("Traceback"), "raise ValueError" in done.stderr) == (True, 1, True)


def test_the_table_of_a_round_names_the_error(own, lone_pig, run_main, capsys):
    add_level(lone_pig, own.with_name("level.json"))
    run_main("qualify", "--agent", "own.py:Broken", "--levels", "level.json", "--minutes", 1, "--safe-shots")
    shown = capsys.readouterr()
    assert "fallback shots, fired in the agent's place: " in shown.out
    assert ERROR in shown.out


def test_a_tournament_counts_fallback_shots_and_its_log_stays_small(own, lone_pig, tmp_path, capfd):
    name, level = f"{own}:Broken", lone_pig.model_copy(update={"name": "\x1b]0;title\x07"})
    run_tournament(Plan([level], minutes=1), [name], [], False, tmp_path / "out", as_json=False)
    results, shown = json.loads((tmp_path / "out/results.json").read_text()), capfd.readouterr().out
    shots = results["shots"][name]
    assert results["fallback_shots"] == {name: shots}
    assert f"round 1: {ERROR} (x{shots})" in results["troubles"][name]
    assert (f"({shots}" in shown, ERROR in shown, "\x1b]" in shown) == (True, True, False)
    assert "fallback)" in shown
    [log] = (it.read_text("utf-8") for it in tmp_path.glob("out/bouts/*.log"))
    assert (shots > 1, log.count("Traceback"), len(log) < 20_000) == (True, 1, True)


def stop_at_a_breakpoint():
    class Keyboard:
        def readline(self):
            time.sleep(1.2)
            return "continue\n"

    pdb.Pdb(stdin=Keyboard(), stdout=io.StringIO(), readrc=False).set_trace()
    return "resumed"


async def test_a_local_round_waits_at_a_breakpoint(lone_pig, monkeypatch):
    monkeypatch.setattr(shooter, "THINKING_SECONDS", 1.0)
    seconds_left = []

    class Debugged(Plain):
        def shoot(self, turn):
            if not seconds_left:
                stop_at_a_breakpoint()
                seconds_left.append(turn.seconds_left)
            return super().shoot(turn)

    result = await qualify(Debugged(), [lone_pig], 1, seed=1, variation=0, safe_shots=True)
    assert (result.total, result.fallback_shots, seconds_left[0] > 0) == (WIN, 0, True)


async def test_a_round_on_a_server_does_not_wait_and_shows_where_the_agent_is():
    failed = []
    thread = DeadlineThread("the agent", 0.2, Clock(), failed.append)
    assert await thread.ask("shoot", stop_at_a_breakpoint, 0.2) is None
    assert "stop_at_a_breakpoint" in "".join(traceback.format_exception(failed[0].error))
    thread.close()

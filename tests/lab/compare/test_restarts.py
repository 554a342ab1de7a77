"""Clients that crash, hang and leave, as real processes."""

import asyncio
import json
import sys
from dataclasses import replace

import psutil
import pytest

from arena.server import ADMISSION
from client.round.drag import drag_for
from fowlplay.cli.run_tournament import run_tournament
from lab.compare.bouts import Entrant
from lab.compare.formats import Plan
from lab.compare.restarts import MOST_IDLE_RESTARTS, RESTART_SECONDS, play_bout
from lab.compare.rivals import play_rival
from planner.aim.plain import plain_shot
from protocol import messages as m
from protocol.requests import encode_request
from tests.support import WIN

# Each start takes the next of its lives, and the last from then on. A life is steps joined by "+".
RIVAL = """
import json, os, socket, subprocess, sys, time
from pathlib import Path
import psutil
port, name, *lives = sys.argv[1:]
requests = json.loads(Path(__file__).with_suffix(".json").read_text())
starts, pids = (Path(__file__).with_name(name + suffix) for suffix in (".starts", ".pids"))
with starts.open("a") as file, pids.open("a+") as family:
    family.seek(0)
    old = [psutil.Process(int(pid)) for pid in family if psutil.pid_exists(int(pid))]
    print("survivors", sum(it.status() != psutil.STATUS_ZOMBIE for it in old), flush=True)
    print(os.getpid(), file=family)
    life = lives[min(file.tell(), len(lives) - 1)]
    file.write(".")
def ask(name):
    server.sendall(bytes.fromhex(requests[name]))
    return server.recv(100)
for step in life.split("+"):
    if step == "join":
        server = socket.create_connection(("127.0.0.1", int(port)))
        ask("configure")
    elif step == "detach":
        sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
        launcher = f"import subprocess; print(subprocess.Popen({sleeper}, start_new_session=True).pid)"
        with pids.open("a") as file:
            subprocess.run([sys.executable, "-c", launcher], stdout=file)
    elif step == "finish":
        zooms = 0
        while ask("zoom") != b"\\xff":
            zooms += 1
        print("zooms", zooms, flush=True)
    elif step == "time":
        print("time", time.monotonic(), flush=True)
    elif step == "drop":
        server.close()
    elif step == "hang":
        time.sleep(600)
    elif step.isdigit():
        sys.exit(int(step))
    else:
        print(step, ask(step).hex(), flush=True)
"""

CRASHING_AGENT = """
import multiprocessing, os, pathlib, time, fowlplay
class Crasher(fowlplay.Agent):
    def next_level(self, standings, seconds_left):
        print("left", seconds_left, "attempts", sum(len(it.attempts) for it in standings))
        return super().next_level(standings, seconds_left)
    def shoot(self, turn):
        mark = pathlib.Path(__file__).with_suffix(".crashed")
        if turn.level == 2 and not mark.exists():
            mark.touch()
            child = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(600,))
            child.start()
            print("child", child.pid)
            os._exit(9)
        return fowlplay.plain_shot(turn.scene)
"""


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE or psutil.Process(pid).wait(2) is None
    except psutil.NoSuchProcess:
        return True


def printed(log, word):
    return [line.split()[1:] for line in log.splitlines() if line.startswith(f"{word} ")]


@pytest.fixture
def rival(tmp_path, lone_pig):
    """Makes the command of a rival with these lives."""
    requests = {
        "configure": m.Configure(1),
        "first": m.LoadLevel(1),
        "second": m.LoadLevel(2),
        "hit": m.Shoot(drag_for(plain_shot(lone_pig.scene), lone_pig.scene), safe=True),
        "zoom": m.ZoomOut(),
        "scores": m.MyScores(),
        "level": m.CurrentLevel(),
    }
    (tmp_path / "rival.py").write_text(RIVAL)
    (tmp_path / "rival.json").write_text(
        json.dumps({k: encode_request(v).hex() for k, v in requests.items()})
    )
    start = f'"{sys.executable}" "{tmp_path / "rival.py"}" {{port}}'
    return lambda *lives, name="rival": " ".join([start, name, *lives])


@pytest.fixture
def plan(lone_pig):
    return Plan([lone_pig, lone_pig.model_copy()], minutes=2, variation=0, patience=30)


@pytest.fixture
def play(plan, tmp_path):
    """Gives the result and the log."""

    def play(entrant, **changes):
        [bout] = replace(plan, **changes).bouts([entrant])
        return play_bout(bout, tmp_path / "log", lambda seconds: None), (tmp_path / "log").read_text()

    return play


WINNING = "join+first+hit+zoom+zoom+second"


@pytest.mark.parametrize("status", [3, 0])
def test_a_restart_keeps_the_scores_and_the_level_counter_and_costs_time(play, rival, status):
    played, log = play(Entrant("x", rival(f"{WINNING}+{status}", "join+scores+level+finish")))
    assert (played.scores, played.shots, played.restarts) == ((WIN, 0), 1, 1)
    assert (printed(log, "scores"), printed(log, "level")) == ([[f"{WIN:08x}00000000"]], [["02"]])
    left_at = int(played.trouble.split()[2])
    assert played.trouble == f"left after {left_at} s, with exit status {status}; restarted 1 time"
    [[zooms]] = printed(log, "zooms")
    assert 0 < 2.5 * int(zooms) < 120 - left_at - RESTART_SECONDS + 2.5


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a detached process be told from others")
def test_a_hung_rival_is_ended_with_its_whole_family_before_it_starts_again(play, rival, tmp_path):
    command = rival(f"detach+{WINNING}+hang", "join+second+hit+zoom+zoom+zoom+zoom+first+finish") + " &"
    played, log = play(Entrant("x", command), patience=4)
    assert (played.scores, played.restarts, played.trouble[:4]) == ((WIN, WIN), 1, "hung"), played.mistakes
    assert printed(log, "survivors") == [["0"], ["0"]]
    assert [has_ended(int(pid)) for pid in (tmp_path / "rival.pids").read_text().split()] == [True] * 3


def test_a_rival_that_only_crashes_is_given_up(play, rival):
    played, log = play(Entrant("x", rival(f"{WINNING}+3", "join+3", "4")), minutes=30)
    assert (played.scores, played.restarts) == ((WIN, 0), MOST_IDLE_RESTARTS)
    assert played.trouble.endswith("restarted 3 times; at last never joined, with exit status 4")
    assert len(printed(log, "survivors")) == 1 + MOST_IDLE_RESTARTS


def test_restarts_end_with_the_round(play, rival):
    played, _ = play(Entrant("x", rival("join+first+hit+3")), minutes=1)
    assert (played.shots, played.restarts) == (2, 1)


def test_a_rival_that_reconnects_by_itself_is_left_to_it(play, rival):
    played, log = play(Entrant("x", rival(f"{WINNING}+drop+join+scores+finish")))
    assert (played.restarts, played.trouble) == (0, None)
    assert printed(log, "scores") == [[f"{WIN:08x}00000000"]]


def test_our_own_agent_takes_up_its_round_after_a_crash(play, tmp_path):
    (tmp_path / "crasher.py").write_text(CRASHING_AGENT)
    played, log = play(Entrant(f"{tmp_path / 'crasher.py'}:Crasher"))
    assert (played.scores, played.restarts) == ((WIN, WIN), 1)
    crashed_at = int(played.trouble.split()[2])
    assert played.trouble == f"crashed after {crashed_at} s, with exit status 9; restarted 1 time"
    assert has_ended(int(printed(log, "child")[0][0]))
    seconds_left, _, attempts = printed(log.partition("starting it again")[2], "left")[0]
    assert (0 < float(seconds_left) < 120 - crashed_at - RESTART_SECONDS, attempts) == (True, "1")


def test_a_league_counts_the_restarts_and_keeps_them(plan, rival, tmp_path, capfd):
    steady, crash = rival(f"{WINNING}+finish", name="a"), rival(f"{WINNING}+3", "join+finish", name="b")
    rivals = [f"$x^$ [b]={steady}", f"crash={crash}", "absent=exit 4 {port}"]
    run_tournament(plan, [], rivals, False, tmp_path / "out", as_json=True)
    results = json.loads(capfd.readouterr().out)
    assert results["totals"] == {"$x^$ [b]": WIN, "crash": WIN, "absent": 0}
    assert results["restarts"] == {"$x^$ [b]": 0, "crash": 1, "absent": 0}
    troubles = {name: trouble.split()[2] for name, [trouble] in results["troubles"].items()}
    assert troubles == {"crash": "left", "absent": "never"}
    assert (tmp_path / "out/chart.png").read_bytes().startswith(b"\x89PNG")

    run_tournament(plan, [], rivals[1:2], False, tmp_path / "out", as_json=False)
    shown = capfd.readouterr()
    [row] = [line for line in shown.out.splitlines() if "crash" in line and " of " in line]
    assert ("(kept)" in shown.err, "Restarts" in shown.out, row.strip("│| ")[-1]) == (True, True, "1")


def test_in_real_time_a_rivals_clock_agrees_with_the_rounds(plan, rival, capfd):
    entrants = [Entrant("x", rival("join+time+level+time")), Entrant("naive")]
    bout, ours = replace(plan, realtime=True).bouts(entrants)
    played = asyncio.run(play_rival(bout, bout.unplayed(), bout.entrant.command, lambda _: None))
    [before], [after] = printed(capfd.readouterr().out, "time")
    assert float(after) - float(before) >= ADMISSION <= played.game_seconds
    skipping, ours_too = plan.bouts(entrants)
    assert (bout.fingerprint != skipping.fingerprint, ours.fingerprint) == (True, ours_too.fingerprint)

import asyncio
import json
import signal
import socket
import sys

import pytest

from arena.round_state import Rules
from arena.server import Arena
from benchmarks.faults.proxy import company
from client import events
from client.events.recorder import Recorder
from client.round.journal import Journal
from client.round.scoreboard import Scoreboard
from fowlplay import Agent, Attempt, Shot, play, qualify
from lab.shots.recorded import read_shots
from learner.store.experience import Experience
from protocol.clock import SkippingClock
from protocol.messages import DEFAULT_TEAM
from tests.support import PROGRAM, WIN, Heard, Plain


class Hopeless(Agent):
    def __init__(self):
        self.turns = []

    def shoot(self, turn):
        self.turns.append(turn)
        return Shot(1.0)


async def play_until_a_win_is_recorded(port, clock):
    def stop(seconds, event):
        if isinstance(event, events.Loaded) and any(event.scores) and not task.cancelling():
            task.cancel()

    task = asyncio.create_task(play(Plain(), port=port, listeners=[stop], clock=clock))
    await asyncio.wait([task])
    await asyncio.sleep(0.01)


def arena_of(level, clock):
    return Arena([level], Rules(1), 1, variation=0, new_clock=lambda: clock)


async def test_the_same_call_replays_what_a_reset_server_has_lost_and_then_forgets_the_round(lone_pig):
    clock, agent = SkippingClock(), Hopeless()
    async with arena_of(lone_pig, clock).serving(port=0) as port:
        await play_until_a_win_is_recorded(port, clock)
        assert (await play(agent, port=port, clock=clock)).total == WIN
        assert [attempt.won for attempt in agent.turns[0].attempts] == [True, True]
        await asyncio.sleep(0.01)
        assert (await play(Hopeless(), port=port, clock=clock)).total == 0


async def test_beside_another_team_the_clock_goes_on(lone_pig):
    clock, starts = SkippingClock(), []
    async with arena_of(lone_pig, clock).serving(port=0) as port, company(port):
        await play_until_a_win_is_recorded(port, clock)
        listener = lambda seconds, event: isinstance(event, events.Started) and starts.append(seconds)  # noqa: E731
        assert (await play(Hopeless(), port=port, listeners=[listener], clock=clock)).total == WIN
    assert starts[0] > 15


async def test_attempts_at_another_rounds_level_are_forgotten(lone_pig, safe_pig):
    clock, agent = SkippingClock(), Hopeless()
    async with arena_of(lone_pig, clock).serving(port=0) as port:
        await play_until_a_win_is_recorded(port, clock)
    async with arena_of(safe_pig, clock).serving(port=port):
        await play(agent, port=port, clock=clock)
    assert (agent.turns[0].attempts, agent.turns[0].shots) == ((), ())


@pytest.mark.parametrize(
    "spoil", [lambda text: text[:-9], lambda text: text.replace('"version":1', '"version":2')]
)
async def test_a_damaged_or_newer_journal_is_named_and_set_aside_and_its_wins_are_replayed(lone_pig, spoil):
    clock = SkippingClock()
    async with arena_of(lone_pig, clock).serving(port=0) as port:
        await play_until_a_win_is_recorded(port, clock)
        [head] = Experience().folder.glob("unfinished/*/round.json")
        head.write_text(text := spoil(head.read_text()))
        heard = Heard()
        assert (await play(Hopeless(), port=port, listeners=[heard], clock=clock)).total == WIN
    assert heard[0].is_alarm
    assert "round.json" in heard[0].reason
    assert head.with_name("round.json.damaged-1").read_text() == text


async def test_a_win_is_on_disk_before_its_page_shows(lone_pig):
    clock, memories = SkippingClock(), []

    def look_at_disk(seconds, event):
        if isinstance(event, events.Cleared):
            memories.append(Journal(Experience().folder, "127.0.0.1", port, DEFAULT_TEAM).memory)

    async with arena_of(lone_pig, clock).serving(port=0) as port:
        await play(Plain(), port=port, listeners=[look_at_disk], clock=clock)
    assert [[attempt.won for _, attempt in it.attempts] for it in memories[:2]] == [[True], [True, True]]


async def test_resuming_after_time_up_gives_the_known_scores(lone_pig):
    clock = SkippingClock()
    async with arena_of(lone_pig, clock).serving(port=0) as port, company(port):
        await play_until_a_win_is_recorded(port, clock)
        await clock.sleep(60)
        assert (await play(Plain(), port=port, clock=clock)).total == WIN
    assert not list(Experience().folder.glob("unfinished/*"))


async def test_no_total_is_given_that_a_new_server_has_not_confirmed(lone_pig):
    def stop(seconds, event):
        if isinstance(event, events.Connected):
            task.cancel()

    clock, heard = SkippingClock(), Heard()
    async with arena_of(lone_pig, clock).serving(port=0) as port:
        await play_until_a_win_is_recorded(port, clock)
    async with Arena([lone_pig], Rules(1, teams=2), new_clock=lambda: clock).serving(port=port):
        task = asyncio.create_task(play(Plain(), port=port, listeners=[heard, stop], clock=clock))
        await asyncio.wait([task])
    assert not heard.of(events.Finished)
    assert f"{WIN:,}" in heard[-1].reason


async def test_a_folder_that_cannot_be_written_costs_only_the_recording_and_the_journal(lone_pig):
    clock, heard, blocked = SkippingClock(), Heard(), Experience().folder
    blocked.write_text("a file in the folder's place")
    async with arena_of(lone_pig, clock).serving(port=0) as port:
        result = await play(Plain(), port=port, record=blocked / "round", listeners=[heard], clock=clock)
    assert result.total == WIN
    assert "playing without a recording" in heard[0].reason


def test_a_lost_win_is_replayed_twice_if_it_is_clearly_better():
    scoreboard = Scoreboard(3)
    scoreboard.take_scores((30_000, 30_000, 0))
    for level, score in ((1, 60_000), (2, 35_000), (3, 20_000)):
        scoreboard.add(level, Attempt((), True, score))
    replays = iter(lambda: scoreboard.take_lost_win(tuple(scoreboard.standings.values())), None)
    assert [level for level, _ in replays] == [3, 3, 1, 1]


async def test_a_server_that_comes_late_is_waited_for(lone_pig):
    clock, refused = SkippingClock(), asyncio.Event()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    playing = asyncio.create_task(play(Plain(), port=port, listeners=[lambda *_: refused.set()], clock=clock))
    await refused.wait()
    async with arena_of(lone_pig, clock).serving(port=port):
        assert (await playing).total == WIN


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, getattr(signal, "SIGKILL", None)])
async def test_a_program_that_is_ended_mid_round_leaves_its_wins_for_the_next(lone_pig, ending):
    arena = Arena([lone_pig], Rules(2), 1, variation=0)
    async with arena.serving(port=0) as port:
        command = (PROGRAM, "play", "--port", str(port), "--agent", "naive", "--safe-shots", "--json", "-v")
        program = await asyncio.create_subprocess_exec(*command, stdout=-1, stderr=-1)
        moment = b"scores=[25" if ending == signal.SIGKILL else b"] scored"
        while moment not in await program.stderr.readline():
            assert not program.stderr.at_eof()
        journal = "unfinished/*/1*.json"  # another thread writes it
        while ending == signal.SIGKILL and not any(Experience().folder.glob(journal)):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        program.send_signal(ending)
        out, _ = await program.communicate()
        if ending != signal.SIGKILL:
            assert (program.returncode, json.loads(out)["total"]) == (128 + ending, WIN)
    clock = SkippingClock()
    async with Arena([lone_pig], Rules(2), 1, variation=0, new_clock=lambda: clock).serving(port=port):
        assert (await play(Hopeless(), port=port, clock=clock)).total == WIN


async def test_a_recording_ends_at_its_cap_and_is_whole_up_to_there(lone_pig, tmp_path):
    result = await qualify(Plain(), [lone_pig], 2, 1, record=tmp_path, record_megabytes=1.35)
    assert 0 < len(read_shots(tmp_path)) < result.levels[0].shots
    assert all(shot.picture.exists() for shot in read_shots(tmp_path))
    before = set(tmp_path.iterdir())
    with Recorder(tmp_path, 1.35):
        assert set(tmp_path.iterdir()) == before


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files as POSIX does")
async def test_a_full_disk_does_not_stop_play(lone_pig, tmp_path):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    async with Arena([lone_pig], Rules(1), 1, variation=0).serving(port=0) as port:
        command = [PROGRAM, "play", "--port", str(port), "--record", tmp_path / "round", "--json"]
        command += ["--safe-shots", "--agent", "ber"]  # it stores each shot, so that fails too
        program = await asyncio.create_subprocess_exec(*command, stdout=-1, stderr=-1, preexec_fn=fill_disk)
        out, log = await program.communicate()
    assert (program.returncode, json.loads(out)["total"]) == (0, WIN)
    assert b"the recording ends here" in log
    assert not list(tmp_path.rglob("*.part"))
    assert Experience().ensemble().shots

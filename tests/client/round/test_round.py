import asyncio
import sys
import threading
from dataclasses import replace

import pytest

import fowlplay
from arena import game
from arena.level_files import Level
from arena.round_state import Rules
from arena.server import Arena
from client import events
from client.round import shooter, watcher
from fowlplay import Agent, BerAgent, Bird, Material, NaiveAgent, Shot, qualify
from lab.practice import qualify as qualifying
from lab.report.recorded import RecordedRound
from learner.ber.ensemble import Ensemble
from learner.store.experience import Experience
from protocol.clock import SkippingClock
from tests.support import WIN, Heard, Plain


async def short_round(agent, levels, minutes=1, **options):
    heard = Heard()
    return await qualify(agent, levels, minutes, seed=1, variation=0, listeners=[heard], **options), heard


@pytest.mark.parametrize("safe_shots", [False, True])
async def test_a_round_is_won_learnt_from_and_ends_at_time_up(lone_pig, safe_shots):
    result, heard = await short_round(Plain(), [lone_pig, lone_pig], safe_shots=safe_shots)
    assert [level.best for level in result.levels] == [WIN, WIN]
    assert 57 <= result.game_seconds < 80
    assert all(it.reason.startswith("time is up") for it in heard.of(events.Failed))
    assert heard.of(events.Shot)[0].safe is safe_shots
    assert {event.outcome.points for event in heard.of(events.Scored)} == {5200}
    assert safe_shots or heard.of(events.Cleared)
    names = [events.name_of(event) for event in heard if not isinstance(event, events.Cleared)]
    assert " ".join(names[:10]) == "connected started loaded saw considered shot saw scored ended loaded"


async def test_fast_shots_fit_more_into_a_round(safe_pig):
    fast, safe = [
        (await short_round(Plain(), [safe_pig], safe_shots=it))[0].levels[0].shots for it in (False, True)
    ]
    assert fast > safe


async def test_the_clients_own_result_is_the_servers(lone_pig, safe_pig):
    clock = SkippingClock()
    arena = Arena([safe_pig, lone_pig], Rules(1), 1, variation=0, new_clock=lambda: clock)
    teams = arena.teams
    async with arena.serving(port=0) as port:
        result = await fowlplay.play(Plain(), port=port, team=7, clock=clock)
    assert [level.best for level in result.levels] == teams[7].scores == [0, WIN]


async def test_a_lost_level_is_tried_again_and_the_agent_is_told_of_earlier_attempts(lone_pig, safe_pig):
    turns = []

    class Curious(Plain):
        def shoot(self, turn):
            turns.append(turn)
            return super().shoot(turn)

    result = await qualify(Curious(), [safe_pig, lone_pig], 2, seed=1)
    assert [(turn.level, len(turn.shots), len(turn.attempts)) for turn in turns[:4]] == [
        (1, 0, 0),
        (1, 1, 0),
        (2, 0, 0),
        (1, 0, 1),
    ]
    assert not turns[3].attempts[0].won
    assert result.levels[0].attempts > result.levels[1].attempts


async def test_an_agent_chooses_levels_gives_up_and_learns(lone_pig, safe_pig):
    class Quitter(Plain):
        def __init__(self):
            self.outcomes, self.times_left = [], []

        def next_level(self, standings, seconds_left):
            self.times_left.append(seconds_left)
            return 2

        def gives_up(self, turn):
            return True

        def learn(self, outcome):
            self.outcomes.append(outcome)

    agent = Quitter()
    result, heard = await short_round(agent, [lone_pig, safe_pig])
    assert result.levels[0].attempts == 0
    assert {len(event.attempt.shots) for event in heard.of(events.Ended)} == {1}
    assert heard.of(events.Ended)[0].ending == "given up"
    assert all(outcome.after.pigs and outcome.points and outcome.trail for outcome in agent.outcomes)
    assert {len(outcome.after.birds) for outcome in agent.outcomes} == {1}
    assert 60 > agent.times_left[0] > agent.times_left[1] > 0


@pytest.mark.parametrize(
    "answer", [lambda: 1 / 0, lambda: None, lambda: Shot(float("nan")), sys.exit, iter(()).__next__]
)
async def test_a_broken_agent_costs_a_plain_shot(lone_pig, answer):
    class Broken(Agent):
        def shoot(self, turn):
            return answer()

        def next_level(self, standings, seconds_left):
            return 99

    result, heard = await short_round(Broken(), [lone_pig])
    assert result.total == WIN
    assert {"shoot", "choose a level"} == {
        event.reason.split("to ")[1].split(":")[0] for event in heard.of(events.Failed)
    }


def spin(released):
    while not released.is_set():
        pass


@pytest.mark.parametrize("hang", [threading.Event.wait, spin])
async def test_a_hang_in_the_agent_costs_one_plain_shot(lone_pig, monkeypatch, hang):
    monkeypatch.setattr(shooter, "THINKING_SECONDS", 0.3)
    released, threads = threading.Event(), []

    class Hung(Plain):
        def shoot(self, turn):
            threads.append(threading.current_thread())
            if len(threads) == 1:
                hang(released)
                raise AssertionError("it was not interrupted")
            return super().shoot(turn)

    result, heard = await short_round(Hung(), [lone_pig])
    assert threads[0].is_alive() is (hang is not spin)
    released.set()
    assert result.total == WIN
    assert [event.reason for event in heard.of(events.Failed)] == ["the agent took over 0.3 s to shoot"]
    assert len(threads) == len(heard.of(events.Shot)) > 1
    assert (result.fallback_shots, result.errors) == (1, {"the agent took over 0.3 s to shoot": 1})


@pytest.mark.parametrize("fault", [lambda: 1 / 0, threading.Event().wait], ids=["error", "hang"])
async def test_a_fault_in_vision_costs_one_plain_shot(safe_pig, monkeypatch, fault):
    pictures = []

    def see(picture):
        pictures.append(picture)
        return fault() if len(pictures) == 2 else fowlplay.see(picture)

    monkeypatch.setattr(watcher, "see", see)
    monkeypatch.setattr(watcher, "_LONGEST_LOOK", 1.0)
    _, heard = await short_round(Plain(), [safe_pig])
    assert len(heard.of(events.Failed)) == 1
    assert len(heard.of(events.Ended)[0].attempt.shots) == len(safe_pig.scene.birds)
    assert heard.of(events.Ended)[0].ending == "lost"


async def test_a_shot_that_fires_nothing_teaches_nothing_and_a_plain_one_follows(lone_pig):
    class Feeble(Agent):
        def shoot(self, turn):
            return Shot(0.5, power=0.001)

    _, heard = await short_round(Feeble(), [lone_pig])
    assert [event.outcome.points for event in heard.of(events.Scored)[:2]] == [None, 5200]


async def test_the_next_bird_waits_for_a_black_birds_fuse(site):
    site.put("small pig", 13.5, 0)
    site.rock(((11.5, 0), (12, 0), (12, 2), (15, 2), (15, 3), (11.5, 3)))
    level = Level(version=1, name="fuse", scene=site.scene([Bird.BLACK, Bird.RED]))

    class Dropper(Agent):
        def shoot(self, turn):
            return Shot(-0.25)

    result, heard = await short_round(Dropper(), [level])
    assert (result.total, heard.of(events.Scored)[0].outcome.points) == (15040, 5040)


@pytest.mark.parametrize("moment", ["in flight", events.Scored, events.Ended])
async def test_an_interrupted_round_has_its_pending_win_recorded(lone_pig, monkeypatch, moment):
    heard = Heard()

    def interrupt(seconds, event):
        if moment in (event, type(event)) and not task.cancelling():
            task.cancel()

    def glance(picture):
        if heard.of(events.Shot):
            task.get_loop().call_soon_threadsafe(interrupt, 0, "in flight")
        return real_glance(picture)

    real_glance = watcher.glance
    monkeypatch.setattr(watcher, "glance", glance)
    task = asyncio.create_task(
        qualify(Plain(), [lone_pig], seed=1, variation=0, listeners=[heard, interrupt])
    )
    await asyncio.wait([task])
    assert task.cancelled()
    assert (heard[-1].result.total, len(heard.of(events.Shot))) == (WIN, 1)


async def test_a_won_page_that_comes_after_time_up_is_still_recorded(lone_pig, monkeypatch):
    monkeypatch.setattr(game, "_LONGEST_DAWDLE", 0)
    slow = lone_pig.model_copy(update={"scene": replace(lone_pig.scene, birds=(Bird.RED,) * 12)})
    clock = SkippingClock()

    monkeypatch.setattr(shooter, "THINKING_SECONDS", 100)

    class Late(Plain):
        def shoot(self, turn):
            # A safe shot now would end 61 s into the round, before the 11 birds are counted.
            clock._skipped += 46 - teams[7].seconds_played
            return super().shoot(turn)

    arena = Arena([slow], Rules(1), 1, variation=0, new_clock=lambda: clock)
    teams = arena.teams
    async with arena.serving(port=0) as port:
        await fowlplay.play(Late(), port=port, team=7, clock=clock)
    [win] = teams[7].wins
    assert win.time - teams[7].started > 60


async def test_listeners_and_the_recording_hear_of_a_win_after_time_up(lone_pig, monkeypatch, tmp_path):
    clock = SkippingClock()
    monkeypatch.setattr(qualifying, "SkippingClock", lambda: clock)
    monkeypatch.setattr(shooter, "THINKING_SECONDS", 100)

    class Late(Plain):
        def shoot(self, turn):
            clock._skipped += turn.round_seconds_left - 2  # so the shot ends after time-up
            return super().shoot(turn)

    result, heard = await short_round(Late(), [lone_pig], record=tmp_path, safe_shots=True)
    assert not any(any(it.scores) for it in heard.of(events.Loaded))
    assert result.total == heard[-1].result.total == WIN
    assert RecordedRound(tmp_path).timeline.scores == [WIN]


@pytest.mark.parametrize("error", [OSError("no space left"), SystemExit(1)])
async def test_a_broken_listener_does_not_stop_play(lone_pig, error):
    def full_disk(seconds, event):
        raise error

    assert (await qualify(NaiveAgent(1), [lone_pig], 1, seed=1, listeners=[full_disk])).total > 0


async def test_ber_learns_from_each_shot_and_keeps_it_where_asked(lone_pig, tmp_path):
    experience = Experience(tmp_path)
    known = experience.ensemble().shots
    _, heard = await short_round(BerAgent(experience=experience), [lone_pig])
    assert Experience(tmp_path / "practice").ensemble().shots - known == len(heard.of(events.Scored)) > 0
    assert experience.ensemble().shots == known

    blank = BerAgent(Ensemble())
    await short_round(blank, [lone_pig])
    assert blank.ensemble.shots > 0
    assert not Experience().folder.exists()


def test_every_public_name_exists():
    assert all(getattr(fowlplay, name) for name in fowlplay.__all__)


async def test_an_agent_ponders_in_waits_and_its_error_does_not_stop_play(lone_pig):
    waits = []

    class Ponderer(Plain):
        def ponder(self, wait):
            waits.append(wait)
            assert not wait.is_over()
            if len(waits) == 3:
                raise ValueError("a slip")

    result, heard = await short_round(Ponderer(), [lone_pig, lone_pig])
    assert [wait.loading for wait in waits[:4]] == [1, None, 2, None]
    assert waits[2].standings[0].is_solved
    assert all(wait.is_over() for wait in waits)
    assert ["a slip" in it.reason for it in heard.of(events.Failed) if "ponder" in it.reason] == [True]
    assert result.total == 2 * WIN


async def test_the_next_scene_is_read_only_once_a_falling_tower_has_come_to_rest(site):
    top = 0
    for _ in range(4):
        top = site.storey(22, top, "1x8", "1x8", Material.WOOD)
    site.put("king pig", 55, 0)
    tower = Level(version=1, name="tower", scene=site.scene([Bird.RED] * 2))

    class Toppler(Agent):
        def shoot(self, turn):
            return Shot(0.2)

    _, heard = await short_round(Toppler(), [tower])
    outcome = heard.of(events.Scored)[0].outcome
    assert max(it.y for it in outcome.before.blocks) > 15
    assert all(it.y < 5 for it in outcome.after.blocks)


async def test_no_shot_is_fired_whose_win_could_not_be_recorded(safe_pig):
    times = []

    def listen(seconds, event):
        if isinstance(event, events.Shot):
            times.append(seconds)

    result = await qualify(Plain(), [safe_pig], 1, seed=1, listeners=[listen])
    assert 30 < max(times) < 46
    assert 57 <= result.game_seconds < 63

"""The client's count of the time, and the wins of a round's last seconds."""

from dataclasses import replace

import pytest

from arena.round_state import Rules
from arena.server import Arena
from benchmarks.faults import proxy, rounds
from benchmarks.faults.rounds import faulty_round
from client import events
from client.round import shooter, watcher
from client.round.timing import RoundTime
from fowlplay import Bird, play
from protocol import messages as m
from protocol.clock import SkippingClock
from tests.support import WIN, Plain


class Second(Plain):
    """Plays level 2, then level 1."""

    def next_level(self, standings, seconds_left):
        return 1 if standings[1].attempts else 2


@pytest.fixture
def fault_at(monkeypatch):
    """Has a fault befall the first request for which `is_due(request, those before it)` holds."""

    def fault_at(fault, is_due):
        requests = []

        def fault_for(self, request):
            requests.append(request)
            if self.happened[fault] or not is_due(request, requests[:-1]):
                return None
            self.happened[fault] += 1
            return fault

        monkeypatch.setattr(proxy.Proxy, "_fault_for", fault_for)

    return fault_at


async def minute(agent, levels):
    return await faulty_round(agent, levels, 1, [], seed=1, variation=0, longest_stall=3)


def is_clock_right(report):
    return report.result.game_seconds == pytest.approx(report.teams[-1].seconds_played - 1.75, abs=1)


@pytest.mark.parametrize("first_wins", [True, False])
async def test_a_drop_just_after_loading_level_one_is_no_reset(lone_pig, safe_pig, fault_at, first_wins):
    fault_at("drop", lambda _, before: m.LoadLevel(1) in before)
    report = await minute(Second(), [lone_pig, lone_pig if first_wins else safe_pig])
    assert len(report.of(events.Started)) == 2
    assert not any("reset" in it.reason for it in report.of(events.Failed))
    assert is_clock_right(report)


async def test_the_clock_counts_from_the_very_first_reply(safe_pig, fault_at):
    fault_at("lost reply", lambda request, _: isinstance(request, m.BestScores))
    assert is_clock_right(await minute(Plain(), [safe_pig]))


async def test_a_slow_first_reply_after_a_reset_does_not_put_the_deadline_off(lone_pig):
    class Timekeeper(Plain):
        def next_level(self, standings, seconds_left):
            times_left.append(seconds_left)
            return 1

    times_left, schedule = [], [(30, "drop"), (30, "stall"), (30, "stall")]
    report = await faulty_round(Timekeeper(), [lone_pig], 1, schedule, 1, True, 0, longest_stall=10)
    last_load = max(moment for moment, event in report.timeline if isinstance(event, events.Ended))
    assert len(report.teams) == 2
    assert times_left[-1] < report.time_up - last_load


async def test_of_the_possible_starts_the_earliest_counts_until_it_is_disproved():
    clock = SkippingClock()
    time = RoundTime(clock)
    time.reset(100)
    for seconds in (20, 50, 30):
        time.note_admission(clock.now())
        await clock.sleep(seconds)
    assert time.played == pytest.approx(100, abs=1)
    await clock.sleep(5)
    time.note_that_play_goes_on(clock.now())
    assert time.played == pytest.approx(85, abs=1)


async def test_a_win_that_a_late_drop_takes_before_its_load_is_replayed(lone_pig, fault_at, prompt_won_page):
    fault_at("drop", lambda request, _: request == m.LoadLevel(3))
    report = await minute(Plain(), [lone_pig] * 3)
    last_shot = max(moment for moment, event in report.timeline if isinstance(event, events.Shot))
    assert report.time_up - last_shot < 13
    assert report.scores == [WIN, WIN, 0]


async def test_an_attempt_that_a_drop_cuts_off_in_flight_is_played_again_first(lone_pig, fault_at):
    fault_at("drop", lambda _, before: any(isinstance(it, m.Shoot) for it in before))
    report = await minute(Second(), [lone_pig] * 2)
    assert [it.level for it in report.of(events.Loaded)[:2]] == [2, 2]


@pytest.mark.parametrize("safe_shots", [False, True])
async def test_the_total_has_a_win_that_is_recorded_after_time_up(lone_pig, monkeypatch, safe_shots):
    clock = SkippingClock()
    monkeypatch.setattr(shooter, "THINKING_SECONDS", 100)
    many_birds = lone_pig.model_copy(update={"scene": replace(lone_pig.scene, birds=(Bird.RED,) * 6)})

    class Late(Plain):
        def shoot(self, turn):
            clock._skipped += turn.round_seconds_left - 9
            return super().shoot(turn)

    notes = []
    arena = Arena([many_birds], Rules(1), 1, variation=0, new_clock=lambda: clock, on_note=notes.append)
    teams = arena.teams
    async with arena.serving(port=0) as port:
        result = await play(Late(), port=port, team=7, safe_shots=safe_shots, clock=clock)
    [win] = teams[7].wins
    assert win.time - teams[7].started > 60
    assert result.total == win.score
    assert not any(note.is_mistake for note in notes)


async def test_the_total_has_a_win_that_the_last_safe_shot_records_before_a_drop(
    lone_pig, fault_at, monkeypatch
):
    class Late(Plain):
        def shoot(self, turn):
            clock._skipped += turn.round_seconds_left - 9
            return super().shoot(turn)

    clock = SkippingClock()
    monkeypatch.setattr(rounds, "_RoundClock", lambda: clock)
    monkeypatch.setattr(shooter, "THINKING_SECONDS", 100)
    fault_at("drop", lambda _, before: m.Shoot(m.EMPTY_DRAG, safe=True) in before)
    report = await minute(Late(), [lone_pig])
    assert report.happened["drop"]
    assert report.claimed == report.scores == [WIN]


async def test_the_total_has_a_win_whose_second_load_outlasts_the_round(lone_pig, fault_at, monkeypatch):
    class Late(Plain):
        def next_level(self, standings, seconds_left):
            if standings[0].attempts:
                clock._skipped += seconds_left - 0.5
            return 1

    clock = SkippingClock()
    monkeypatch.setattr(rounds, "_RoundClock", lambda: clock)
    fault_at("swallowed load", lambda request, before: request == m.LoadLevel(1) and request in before)
    report = await minute(Late(), [lone_pig])
    assert report.claimed == report.scores == [WIN]


async def test_false_time_ups_in_a_row_do_not_end_a_round_that_has_time_left(lone_pig):
    report = await faulty_round(Plain(), [lone_pig], 1, [(5, "false time-up")] * 3, 1, variation=0)
    assert report.scores == [WIN]


async def test_the_bonus_counts_once_though_the_picture_never_comes_to_rest(lone_pig):
    report = await faulty_round(Plain(), [lone_pig], 1, [(7.5, "flicker")], 1, variation=0)
    assert report.of(events.Scored)[0].outcome.points == 5200


async def test_the_total_has_the_won_pages_number_when_only_the_load_is_still_in_time(lone_pig, monkeypatch):
    async def pause(self, seconds, may_win):
        await self._clock.sleep(self._time.left - 3.5 if may_win else seconds)

    monkeypatch.setattr(watcher.Watcher, "pause", pause)
    monkeypatch.setattr(shooter, "_with_bonus", lambda *_: 99)  # as if the birds had been miscounted
    report = await minute(Plain(), [lone_pig])
    assert report.claimed == report.scores == [WIN]


@pytest.mark.parametrize("kind", [m.MyScores, m.CurrentLevel], ids=["the first", "the end of a short list"])
async def test_a_lost_reply_at_the_start_does_not_put_the_deadline_off(safe_pig, fault_at, kind):
    fault_at("lost reply", lambda request, _: isinstance(request, kind))
    report = await minute(Plain(), [safe_pig])
    assert report.happened["lost reply"]
    assert report.teams[-1].seconds_played - report.result.game_seconds < 3


async def test_a_late_start_begins_the_clock(safe_pig, fault_at):
    fault_at("stall", lambda request, _: isinstance(request, m.MyScores))  # to the client it looks the same
    report = await faulty_round(Plain(), [safe_pig], 1, [], seed=0, variation=0, longest_stall=30)
    [(_, answered)] = report.absences
    assert any("Start" in it.reason for it in report.of(events.Failed))
    assert report.result.game_seconds == pytest.approx(report.timeline[-1][0] - answered, abs=1.5)


async def test_a_load_that_leaves_the_menu_showing_is_no_attempt(lone_pig, fault_at):
    fault_at("swallowed load", lambda request, _: isinstance(request, m.LoadLevel))
    report = await minute(Plain(), [lone_pig])
    assert report.of(events.Ended)[0].attempt.won

"""Seeded rounds through a proxy that misbehaves, on the skipping clock."""

import random

import pytest

from benchmarks.faults.proxy import FAULTS
from benchmarks.faults.rounds import faulty_round
from client import events
from fowlplay import Agent, Shot, plain_shot
from tests.support import WIN, Plain


def reasons(report):
    return " / ".join(event.reason for event in report.of(events.Failed))


@pytest.mark.parametrize("seconds", [0, 7.5], ids=["at first", "in flight"])
@pytest.mark.parametrize("fault", FAULTS)
async def test_each_fault_is_survived(lone_pig, fault, seconds):
    report = await faulty_round(Plain(), [lone_pig] * 2, 1, [(seconds, fault)], seed=1, variation=0)
    assert report.happened[fault] == 1
    assert report.scores == [WIN, WIN], reasons(report)
    assert not report.forfeits
    # A win that is recorded after time-up cannot be read.
    assert sorted(report.claimed) in ([0, WIN], [WIN, WIN])


@pytest.mark.parametrize("seed", range(3))
async def test_many_faults_together_lose_no_win(lone_pig, seed):
    chance = random.Random(seed)
    schedule = [(chance.uniform(0, 60), chance.choice(list(FAULTS))) for _ in range(12)]
    report = await faulty_round(Plain(), [lone_pig] * 2, 2, schedule, seed, alone=seed == 0, variation=0)
    assert all(report.scores), reasons(report)
    assert not report.forfeits


async def test_after_a_reset_the_clock_starts_anew_and_known_wins_come_first(lone_pig, safe_pig):
    class Forgetful(Agent):
        def shoot(self, turn):
            return Shot(1.0) if turn.attempts else plain_shot(turn.scene)

        def next_level(self, standings, seconds_left):
            times_left.append(seconds_left)
            return 1 if standings[1].attempts else 2

    times_left = []
    report = await faulty_round(
        Forgetful(), [safe_pig, lone_pig], 1, [(40, "drop")], 1, alone=True, variation=0
    )
    rejoined = report.heard.index(report.of(events.Started)[1], 5)
    assert report.heard[rejoined + 1] == events.Loaded(2, (0, 0))
    assert report.scores == [0, WIN]
    assert times_left[2] > 0
    assert report.result.game_seconds == pytest.approx(report.teams[-1].seconds_played, abs=3)


async def test_a_stall_is_waited_out_on_the_same_connection_with_an_alarm(lone_pig):
    report = await faulty_round(Plain(), [lone_pig], 4, [(3, "stall")] * 4, 1, alone=True, variation=0)
    assert len(report.of(events.Connected)) == 1
    assert any(event.is_alarm for event in report.of(events.Failed))
    assert report.scores == [WIN]


async def test_replies_that_stay_garbled_never_close_a_working_connection(lone_pig):
    report = await faulty_round(
        Plain(), [lone_pig], 4, [(25, "blank picture")] * 22, 1, alone=True, variation=0
    )
    assert report.happened["blank picture"] == 22
    assert (len(report.of(events.Connected)), report.scores) == (1, [WIN])


async def test_fast_shots_that_keep_failing_give_way_to_safe_ones(lone_pig):
    report = await faulty_round(Plain(), [lone_pig], 2, [(0, "swallowed shot")] * 3, 1, variation=0)
    assert [shot.safe for shot in report.of(events.Shot)[:5]] == [False, False, False, True, True]
    assert report.scores == [WIN]

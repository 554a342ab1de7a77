"""Seeded rounds through a proxy that misbehaves, on the skipping clock."""

import contextlib
import random
import time
from dataclasses import replace

import pytest

from arena.round_state import Rules
from arena.server import Arena
from benchmarks.faults.proxy import FAULTS
from benchmarks.faults.rounds import faulty_round
from client import events
from client.agent import Attempt, Decision, Outcome
from client.round.journal import SavedRound
from client.round.round import Round
from client.round.shooter import REPLAY
from fowlplay import Agent, Bird, Shot, plain_shot
from protocol.clock import SkippingClock
from tests.support import WIN, Plain


def reasons(report):
    return " / ".join(event.reason for event in report.of(events.Failed))


@pytest.mark.parametrize("seconds", [0, 7.5], ids=["at first", "in flight"])
@pytest.mark.parametrize("fault", FAULTS)
async def test_each_fault_is_survived(lone_pig, fault, seconds, prompt_won_page):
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


@pytest.mark.parametrize(("metres_apart", "repeated"), [(0, 2), (3, 1)])
async def test_the_agent_takes_over_a_replay_that_has_gone_another_way(lone_pig, metres_apart, repeated):
    scene = replace(lone_pig.scene, birds=(Bird.RED,) * 3)
    pig = replace(scene.bodies[0], x=scene.bodies[0].x + metres_apart)
    misses = [
        Outcome(1, it, Decision(Shot(0.8, power=0.4)), 0) for it in (scene, replace(scene, bodies=(pig,)))
    ]
    memory = SavedRound(None, time.time(), (), ((1, Attempt(tuple(misses), won=True, score=WIN)),))
    clock, heard = SkippingClock(), []
    level = lone_pig.model_copy(update={"scene": scene})
    async with Arena([level], Rules(1), 1, variation=0, new_clock=lambda: clock).serving(port=0) as port:
        round_ = Round(
            Plain(), ("127.0.0.1", port), 1, clock, [lambda _, it: heard.append(it)], memory=memory
        )
        with contextlib.closing(round_):
            await round_.play()
    first = next(it.attempt for it in heard if isinstance(it, events.Ended))
    assert (first.won, len(first.shots)) == (True, repeated + 1)
    assert sum(it.decision.reason is REPLAY for it in first.shots) == repeated

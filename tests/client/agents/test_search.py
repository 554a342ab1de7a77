import itertools
import math
from dataclasses import replace

import pytest

from client import events
from client.agent import Attempt, Decision, Outcome, Standing, Turn, Wait
from client.agents.search.schedule import Schedule
from fowlplay import BerAgent, Bird, InputError, Material, SearchAgent, Shot, qualify
from lab.practice.simulated_round import SimulatedRound


def search(thinking=0.5, seed=1):
    return SearchAgent(thinking, cores=0, seed=seed)


@pytest.fixture
def under_a_roof(site):
    """No arc reaches the pig, but a bird that lands short of the roof rolls in."""
    site.put("small pig", 36, 0)
    site.slab(24, 50, 1.8, 9)
    return site.scene([Bird.RED])


@pytest.fixture
def huts(site):
    for x in (28, 40):
        site.put("small pig", x, 0)
        site.storey(x, 0, "1x4", "1x8", Material.WOOD)
    return site.scene([Bird.YELLOW, Bird.BLUE, Bird.RED])


def test_it_finds_a_roll_that_no_aimed_shot_would(under_a_roof):
    assert not SimulatedRound(BerAgent(), [under_a_roof], 1, variation=0).attempt().won
    assert SimulatedRound(search(), [under_a_roof], 1, variation=0).attempt().won


def test_it_saves_birds_by_a_chain_reaction_and_tells_why(site):
    for x, form in ((33, "small pig"), (35, "tnt"), (37, "small pig")):
        site.put(form, x, 0)
    attempt = SimulatedRound(search(), [site.scene([Bird.RED] * 3)], 1).attempt()
    (outcome,) = attempt.shots
    decision = outcome.decision
    assert attempt.score > 30_000
    assert decision.chosen.clear_chance > 0.9
    assert decision.chosen.gain == max(option.gain for option in decision.options)
    assert "chance to clear the level" in decision.reason


def test_a_run_depends_on_its_seed_alone(huts):
    def shots(seed):
        return [it.shot for it in SimulatedRound(search(0.1, seed), [huts], 1).attempt().shots]

    assert shots(1) == shots(1) != shots(2)


def test_it_never_repeats_a_failure(safe_pig):
    scene = replace(safe_pig.scene, birds=(Bird.RED,))
    run = SimulatedRound(search(0.05), [scene], 1)
    shots = [run.attempt().shots[0].shot for _ in range(12)]
    assert all(abs(one.angle - other.angle) > 0.003 for one, other in itertools.combinations(shots, 2))


def test_a_shot_with_nothing_to_gain_gets_little_of_the_clock(safe_pig):
    agent, scene = search(2), replace(safe_pig.scene, birds=(Bird.RED,))
    run = SimulatedRound(agent, [scene], 1)
    agent.shoot(Turn(scene, math.inf, now=run.now))
    assert run.now() < 0.7


def test_it_gives_up_only_what_cannot_beat_our_best(huts):
    def gives_up(best, seconds_left=900):
        opening = Outcome(1, huts, Decision(Shot(1)), 0, after := replace(huts, birds=huts.birds[1:]))
        standings = (Standing(1, best), Standing(2, 30_000))
        turn = Turn(after, math.inf, shots=(opening,), standings=standings, round_seconds_left=seconds_left)
        return search(0.05).gives_up(turn)

    assert not gives_up(0)
    assert not gives_up(10_000)
    assert gives_up(60_000)
    assert not gives_up(60_000, seconds_left=10)


def test_a_sure_first_win_is_not_left_for_unseen_levels_in_a_short_round(lone_pig):
    last = replace(lone_pig.scene, birds=(Bird.RED,))
    missed = Outcome(1, lone_pig.scene, Decision(Shot(1)), 0, last)
    standings = tuple(map(Standing, range(1, 9)))
    turn = Turn(last, math.inf, shots=(missed,), standings=standings, round_seconds_left=50)
    assert not search(0.05).gives_up(turn)


def test_waits_go_to_the_level_that_is_loading_and_save_the_clock(huts, under_a_roof):
    agent = search(30)
    run = SimulatedRound(agent, [huts, under_a_roof], 1)
    for level, scene in enumerate((huts, under_a_roof), 1):
        agent.shoot(Turn(scene, run.now() + 0.5, level, now=run.now))
    end = agent.rollouts + 200
    agent.ponder(Wait((Standing(1), Standing(2)), 2, lambda: agent.rollouts >= end, run.now))
    reasons = [
        agent.shoot(Turn(scene, run.now() + 0.4, level, now=run.now)).reason
        for level, scene in enumerate((huts, under_a_roof), 1)
    ]
    first, second = (int(reason.split("by ")[1].split()[0]) for reason in reasons)
    assert first < 50 < 200 < second


@pytest.mark.parametrize("thinking", [30, math.inf])
def test_it_plans_the_next_shot_while_one_plays_out(huts, thinking):
    agent = search(thinking)
    run = SimulatedRound(agent, [huts], 1)
    agent.shoot(Turn(huts, run.now() + 0.6, now=run.now))
    before = agent.rollouts
    # With no standings there is no opening to study, so all this is thinking ahead.
    agent.ponder(Wait((), None, lambda: agent.rollouts > before, run.now))
    assert agent.rollouts > before


def test_with_no_pig_or_no_bird_in_view_it_still_shoots(huts):
    for scene in (replace(huts, bodies=huts.blocks), replace(huts, birds=()), replace(huts, bodies=())):
        assert isinstance(search().shoot(Turn(scene, math.inf)).shot, Shot)


@pytest.mark.parametrize("seconds", [0, -1, math.nan])
def test_no_thinking_at_all_is_refused(seconds):
    with pytest.raises(InputError, match="--thinking"):
        search(seconds)


def tried(level, best=0, attempts=1, shots=3, best_of_all=0):
    outcomes = (None,) * shots
    return Standing(level, best, best_of_all, (Attempt(outcomes, best > 0, best),) * attempts)


def test_levels_are_chosen_by_gain_per_second():
    def choice(*standings, gains=None, left=900):
        return Schedule(standings, gains or {1: 1000, 2: 1000}, left).next_level()

    assert choice(tried(1, 30_000), tried(2), Standing(3)) == 3
    assert choice(tried(1, 30_000), tried(2, attempts=4)) == 2
    assert choice(tried(1, 30_000), tried(2, attempts=25), gains={1: 1000, 2: 0}) == 1
    assert choice(tried(1, 30_000), tried(2, 30_000), gains={1: 1000, 2: 3000}) == 2
    assert choice(tried(1, 30_000), tried(2, 30_000, shots=1)) == 2
    assert choice(tried(1, 30_000, attempts=9), tried(2, 30_000)) == 2
    assert choice(tried(1, 30_000), tried(2, 30_000, best_of_all=50_000)) == 2
    assert choice(tried(1), tried(2, 30_000, shots=1), left=28) == 2


async def test_it_plays_a_round_through_pixels(lone_pig, safe_pig):
    heard = []
    agent = SearchAgent(0.1, cores=1, seed=1)
    result = await qualify(agent, [safe_pig, lone_pig], 1, 1, listeners=[lambda _, it: heard.append(it)])
    assert [level.best > 25_000 for level in result.levels] == [False, True]
    assert not [it for it in heard if isinstance(it, events.Failed) and "agent" in it.reason]
    assert all(it.decision.chosen for it in heard if isinstance(it, events.Considered))

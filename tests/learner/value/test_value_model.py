import itertools

import pytest

from client.agent import Attempt, Decision, Outcome
from lab.levels.site import Site
from lab.train.value import calibration, fit_value_model
from learner.bandits.modules import CHOICES, context_of, module_bandits, shipped_matches
from learner.value.improvement import Continuation, ExpectedImprovement, learnt_improvement
from learner.value.model import ValueEstimate, shipped_value_model
from planner.mcts.settings import Modules
from planner.shots.positions import Position
from planner.shots.shelter import shelter_of
from world.flight import Shot
from world.scene import Bird, Material
from world.tuning import shipped_physics


def pig_under(cover=None, birds=2):
    site = Site()
    site.put("small pig", 35, 0)
    if cover == "hill":
        site.rock(((30, 0), (33, 0), (33, 3), (37, 3), (37, 0), (40, 0), (40, 6), (30, 6)))
    elif cover:
        site.storey(35, 0, "1x4", "1x8", cover)
    return site.scene([Bird.RED] * birds)


def estimate_of(scene):
    return shipped_value_model().estimate(Position(scene))


def test_a_pig_is_harder_the_more_it_is_sheltered():
    scenes = [pig_under(it) for it in (None, Material.ICE, Material.STONE, "hill")]
    shelters = [shelter_of(it, shipped_physics().flight) for it in scenes]
    assert 0 == shelters[0].cover[0] < shelters[1].cover[0] < shelters[2].cover[0]
    assert [it.is_hidden[0] for it in shelters] == [0, 0, 0, 1]
    bare, under_ice, under_stone, hidden = (estimate_of(it).odds[0] for it in scenes)
    assert bare > under_ice > under_stone
    assert bare > hidden


def test_a_gamble_outranks_a_sure_win_only_when_that_would_not_count():
    sure, gamble = ValueEstimate(30_000, 0, 0), ValueEstimate(25_000, 1, 3, (-2.0,), (1000.0,))
    assert ExpectedImprovement(0).gain(sure).points == pytest.approx(30_000)
    assert ExpectedImprovement(0).gain(gamble).points < 10_000
    assert (
        ExpectedImprovement(35_000).gain(gamble).points > 100 * ExpectedImprovement(35_000).gain(sure).points
    )
    assert ExpectedImprovement(0).gain(ValueEstimate(50_000, 1, 0)).points == 0


def test_a_level_that_goes_worse_than_promised_lowers_every_hope():
    estimate = estimate_of(pig_under())
    promised = estimate.wreckage[0]
    worse = learnt_improvement(0, [Continuation(estimate, 2, False, promised / 3)] * 6)
    better = learnt_improvement(0, [Continuation(estimate, 1, True, promised * 3)] * 6)
    assert learnt_improvement(0, []) == pytest.approx(ExpectedImprovement(), abs=0.02)
    assert worse.odds_shift < ExpectedImprovement().odds_shift < better.odds_shift
    assert worse.wreckage_factor < 1 < better.wreckage_factor


def attempt(cover, shots):
    scenes = [pig_under(cover, birds) for birds in range(4, 3 - shots, -1)]
    outcomes = (
        Outcome(1, before, Decision(Shot(1)), 700, after) for before, after in itertools.pairwise(scenes)
    )
    return Attempt(tuple(outcomes), True, 1)


def bare_and_hidden_after(attempts):
    value_model = fit_value_model(attempts)
    return (value_model.estimate(Position(pig_under(it))) for it in (None, "hill"))


def test_the_fit_learns_which_positions_need_more_birds():
    bare, hidden = bare_and_hidden_after([attempt(None, 1), attempt("hill", 4)] * 20)
    assert hidden.odds[0] < 0 < bare.odds[0]
    assert bare.wreckage[0] == pytest.approx(700, abs=5)


def test_no_data_teaches_that_shelter_makes_a_pig_easier():
    bare, hidden = bare_and_hidden_after([attempt(None, 4), attempt("hill", 1)] * 20)
    assert hidden.odds == bare.odds


def test_calibration_is_of_attempts_that_the_fit_has_not_seen():
    # Only every fifth attempt needs a second bird, so the fit that foretells those has seen none like them.
    lines = calibration([attempt(None, 2), *[attempt(None, 1)] * 4] * 20)
    assert lines[0].endswith("cleared 100% of 80")
    assert lines[1].endswith("cleared 95% of 380")


def test_the_shipped_matches_cover_every_module_and_choose_valid_ones():
    matches = shipped_matches()
    assert {name: {it.settings[name] for it in matches} for name in CHOICES} == {
        name: set(values) for name, values in CHOICES.items()
    }
    assert Modules(**module_bandits(matches).best(context_of(pig_under())))

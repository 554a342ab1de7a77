import math
from collections import Counter
from statistics import mean

import pytest

from benchmarks.bandits import MOST_MATCHES, matches_to_find
from learner.bandits.bandits import Bandits
from learner.bandits.matches import Context, Match
from learner.bandits.naive_sampling import Epsilons
from learner.store.experience import Experience
from world.errors import InputError

CHOICES = {"length": (1, 3, 5), "careful": (False, True)}
GAME = Context("game")


def match(length, careful, reward, context=GAME):
    return Match(context, {"length": length, "careful": careful}, reward > 0, 100 * reward, reward, 18.5)


def shares(bandits, draws=2000):
    counts = Counter(tuple(bandits.choose(GAME).values()) for _ in range(draws))
    return {settings: count / draws for settings, count in counts.items()}


# Length 3 and being careful have the best local means, but were never tried together.
PAST = [match(1, True, 0.9), match(1, False, 0), match(3, False, 0.6), match(5, False, 0.1)]


def test_exploiting_takes_the_best_or_any_of_the_tried_combinations():
    found = shares(Bandits(CHOICES, PAST, epsilons=Epsilons(0, combination=0.4), seed=1))
    assert found == pytest.approx(
        {(1, True): 0.7, (1, False): 0.1, (3, False): 0.1, (5, False): 0.1}, abs=0.03
    )


def test_exploring_takes_each_modules_best_value_or_any():
    found = shares(Bandits(CHOICES, PAST, seed=1))
    assert len(found) == 6
    assert found[3, True] == pytest.approx(0.2 * (0.5 + 0.5 / 3) * (0.5 + 0.5 / 2), abs=0.02)
    assert found[1, True] == pytest.approx(0.8 + 0.2 * (0.5 / 3) * (0.5 + 0.5 / 2), abs=0.03)


def test_naive_sampling_finds_each_contexts_best_sooner_than_epsilon_greedy_over_all_32():
    naive, flat = (
        [it for seed in range(6) for it in matches_to_find(kind, 0.5, seed)] for kind in (True, False)
    )
    assert max(naive) < MOST_MATCHES
    assert 1.5 * mean(naive) < mean(flat)


def test_one_lucky_match_is_not_recommended_over_a_good_record():
    past = [match(1, True, number < 17) for number in range(20)] + [match(3, False, 0)] * 10
    assert Bandits(CHOICES, [*past, match(5, False, 1)]).best(GAME) == {"length": 1, "careful": True}


def trials(best_length, context, repeats=3):
    return [match(length, False, length == best_length, context) for length in CHOICES["length"]] * repeats


def test_games_share_nothing_and_an_unknown_one_gets_the_usual_settings():
    bandits = Bandits(CHOICES, trials(3, Context("a", "1")) + trials(5, Context("b", "1")))
    assert [bandits.best(Context(game, "2"))["length"] for game in "abc"] == [3, 5, 1]


def test_a_level_borrows_from_the_others_until_it_knows_better():
    past = trials(3, Context("a", "1"), 100) + trials(5, Context("a", "2"), 6)
    bandits = Bandits(CHOICES, past, scope="level")
    assert [bandits.best(Context("a", level))["length"] for level in "123"] == [3, 5, 3]
    assert Bandits(CHOICES, past, scope="game").best(Context("a", "2"))["length"] == 3


def test_an_unseen_level_borrows_from_those_that_are_like_it():
    past = trials(3, Context("a", "low", (0, 0)), 20) + trials(5, Context("a", "tall", (3, 1)))
    bandits = Bandits(CHOICES, past, scope="features", epsilons=Epsilons(0))
    for features, length in (((0.5, 0), 3), ((2.8, 1.5), 5)):
        unseen = Context("a", "new", features)
        assert bandits.best(unseen)["length"] == bandits.choose(unseen)["length"] == length
    assert bandits.best(Context("a", "like nothing", (50, 50)))["length"] == 1


def test_learning_resumes_from_the_store(tmp_path):
    unbroken, played = Bandits(CHOICES, scope="features", seed=4), []
    for number in range(12):
        context = Context("a", f"level {number % 2}", (number % 2, 0.5))
        settings = unbroken.choose(context)
        played.append(match(*settings.values(), settings["length"] / 7, context))
        unbroken.learn(played[-1])
        Experience(tmp_path).remember_match(played[-1])
    stored = Experience(tmp_path).matches()
    assert stored == played
    resumed = Bandits(CHOICES, stored, scope="features")
    assert resumed.best(context) == unbroken.best(context) != Bandits(CHOICES).best(context)


def test_matches_with_settings_that_are_no_longer_offered_are_passed_over():
    past = [match(7, True, 9), Match(GAME, {"length": 5}, True, 0, 9, 0), match(3, True, 1)]
    assert Bandits(CHOICES, past).best(GAME) == {"length": 3, "careful": True}


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Bandits({"length": ()}), "value"),
        (lambda: Bandits(CHOICES, scope="world"), "scope"),
        (lambda: Epsilons(1.5), "epsilon"),
        (lambda: match(1, True, math.nan), "finite"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()

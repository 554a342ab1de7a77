import numpy as np
import pytest
from scipy import stats

from lab.compare.intervals import differences, interval_of, verdict, winner_of


def scores(chance, chances_to_win, seeds, bonus=0):
    """As an agent's are: 0 or a win's points, on levels that differ far more than agents do."""
    shape = len(chances_to_win), seeds
    points = np.linspace(20_000, 90_000, shape[0])[:, None] + chance.normal(bonus, 6000, shape)
    return (points * (chance.random(shape) < chances_to_win[:, None])).tolist()


def test_the_interval_is_students_on_the_levels_paired_means():
    chance = np.random.default_rng(1)
    ones, others = (scores(chance, np.full(9, 0.7), 3) for _ in "ab")
    [found] = differences({"a": ones, "b": others})
    expected = stats.ttest_rel(np.mean(ones, 1), np.mean(others, 1)).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected, abs=0.1)
    assert found.mean == pytest.approx(np.mean(ones) - np.mean(others), abs=0.1)


@pytest.mark.parametrize(
    ("levels", "seeds", "agents"), [(2, 1, 2), (4, 1, 2), (8, 3, 2), (32, 1, 2), (8, 1, 3)]
)
def test_equal_agents_show_a_false_winner_no_more_often_than_the_interval_allows(levels, seeds, agents):
    chance, trials, winners = np.random.default_rng(2), 1000, 0
    for _ in range(trials):
        hardness = chance.beta(0.6, 0.6, levels)
        winners += bool(
            winner_of(differences({str(it): scores(chance, hardness, seeds) for it in range(agents)}))
        )
    assert winners <= stats.binom.ppf(0.99, trials, 0.05)


def test_pairing_finds_a_lead_that_the_agents_own_intervals_hide():
    chance = np.random.default_rng(3)
    better, worse = (scores(chance, np.ones(32), 1, bonus) for bonus in (7000, 0))
    assert interval_of(better)[0] < interval_of(worse)[1]
    assert winner_of(differences({"worse": worse, "better": better})) == "better"


def test_one_won_level_against_none_is_no_win():
    pairs = differences({"a": [[51_000], [0], [0], [0]], "b": [[0]] * 4})
    assert verdict(pairs)[-1].startswith("No winner")


def test_a_winner_must_beat_each_of_the_others():
    close = {"a": [[10], [12], [11]], "b": [[11], [10], [11]], "c": [[0], [0], [0]]}
    assert [it.winner for it in differences(close)] == [None, "a", "b"]
    assert winner_of(differences(close)) is None
    assert winner_of(differences(close | {"d": [[50], [51], [52]]})) == "d"


def test_one_level_is_judged_by_its_seeds_and_one_game_not_at_all():
    assert winner_of(differences({"a": [[9, 10, 11]], "b": [[1, 1, 2]]})) == "a"
    [single] = differences({"a": [[9]], "b": [[1]]})
    assert (single.mean, single.low, single.winner) == (8, None, None)

from dataclasses import replace

import pytest

from client.agent import Attempt, Decision, Outcome
from client.agents.search import history
from client.agents.search.bandit import ShotBandit
from client.agents.search.jobs import Question
from fowlplay import Bird, Material, Shot
from learner.value.improvement import ExpectedImprovement

SHOT = Shot(0.5)


@pytest.fixture
def hut(site):
    site.put("small pig", 30, 0)
    site.storey(30, 0, "1x4", "1x8", Material.WOOD)
    return site.scene([Bird.RED] * 2)


def lost(scene, points, after):
    return Attempt((Outcome(1, scene, Decision(SHOT), points, after),), False, 0)


def arm_after(attempt):
    question = Question(attempt.shots[0].before, 0, ExpectedImprovement(), (), None)
    bandit = ShotBandit(question.improvement)
    bandit.revalue(question.improvement, history.precedents(question, [attempt]))
    return bandit.ask(SHOT)


def test_a_miss_of_the_last_bird_is_barred(hut):
    last = replace(hut, birds=(Bird.RED,))
    assert arm_after(lost(last, 0, None)).is_barred
    assert arm_after(lost(last, None, replace(hut, birds=()))).is_barred


def test_the_shot_before_giving_up_is_worth_what_it_left(hut):
    arm = arm_after(lost(hut, 3000, replace(hut, birds=(Bird.RED,))))
    assert not arm.is_barred
    assert arm.real_total > 1000


@pytest.mark.parametrize("birds", [1, 2])
def test_a_shot_that_a_drop_cut_off_teaches_nothing(hut, birds):
    attempt = lost(replace(hut, birds=hut.birds[:birds]), None, None)
    arm = arm_after(attempt)
    assert (arm.is_barred, arm.real_weight) == (False, 0)
    assert history.improvement_after([attempt], 0) == history.improvement_after([], 0)


def with_blocks(scene, blocks):
    return replace(scene, bodies=(*scene.pigs, *blocks))


def test_positions_differ_if_their_blocks_have_moved(hut):
    def moved(metres):
        return with_blocks(hut, (replace(it, x=it.x + metres) for it in hut.blocks))

    assert history.is_alike(hut, moved(0.3))
    assert not history.is_alike(hut, moved(20))
    assert not history.is_alike(moved(20), hut)


def test_a_block_that_vision_splits_or_misses_leaves_a_position_alike(hut):
    *posts, roof = hut.blocks
    halves = [replace(roof, x=roof.x + side * roof.width / 4, width=roof.width / 2) for side in (-1, 1)]
    for blocks in ((*posts, *halves), posts):
        assert history.is_alike(hut, with_blocks(hut, blocks))
        assert history.is_alike(with_blocks(hut, blocks), hut)

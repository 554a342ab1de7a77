"""Paths as strings, numpy numbers and numpy states work wherever a person would pass them."""

import math
from dataclasses import dataclass

import numpy as np
import pytest

import fowlplay
from arena.level_files import add_level
from arena.round_state import Rules
from arena.server import Arena
from fowlplay import Bird, Shot
from learner.ber.ensemble import Ensemble
from protocol.clock import SkippingClock
from tests.support import WIN, Plain

ONE = np.int64(1)


async def test_a_local_round_its_picture_and_the_data_folder(lone_pig, tmp_path):
    add_level(lone_pig, tmp_path / "level.json")
    levels, record = [str(tmp_path / "level.json"), lone_pig], str(tmp_path / "round")
    result = await fowlplay.qualify(Plain(), levels, np.float64(1), ONE, record=record, safe_shots=True)
    assert [level.best > 0 for level in result.levels] == [True, True]
    assert fowlplay.see(fowlplay.load_picture(f"{record}/round1-0001.png")).scene.pigs
    assert fowlplay.Experience(record).folder == tmp_path / "round"
    with pytest.raises(fowlplay.InputError, match="whole number"):
        await fowlplay.qualify(Plain(), levels, 1.5)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"agent": "ber"}, "has been made"),
        ({"agent": Plain}, "has been made"),
        ({"agent": Plain(), "variation": math.nan}, "from 0 to 3"),
    ],
)
def test_a_round_that_could_only_fail_is_refused(lone_pig, given, cause):
    with pytest.raises(fowlplay.InputError, match=cause):
        fowlplay.qualify_blocking(levels=lone_pig, minutes=1, **given)


async def test_a_round_on_a_server(lone_pig, tmp_path):
    clock = SkippingClock()
    async with Arena([lone_pig], Rules(1), 1, variation=0, new_clock=lambda: clock).serving(port=0) as port:
        options = {"record": str(tmp_path), "clock": clock, "safe_shots": True}
        result = await fowlplay.play(Plain(), "127.0.0.1", np.int64(port), np.uint8(7), **options)
    assert (result.total, (tmp_path / "round1.jsonl").exists()) == (WIN, True)


def test_seeds_and_counts(lone_pig):
    scene = lone_pig.scene
    turn, shot = fowlplay.Turn(scene, math.inf), fowlplay.plain_shot(scene)
    assert fowlplay.NaiveAgent(ONE).shoot(turn) == fowlplay.NaiveAgent(1).shoot(turn)
    assert fowlplay.SearchAgent(np.float32(0.5), ONE - 1, ONE).thinking_limit == 0.5
    first, second = (fowlplay.Predictor().estimate(scene, Bird.RED, shot, 2 * it, it) for it in (ONE, 1))
    assert first == second


def test_a_shot_takes_any_number_but_degrees():
    assert repr(Shot(np.array([0.5]), np.uint8(1), np.float16(1))) == repr(Shot(0.5, 1.0))
    assert Shot(math.tau - 0.1).angle > 6
    for degrees in (45, -10.0):
        with pytest.raises(ValueError, match="radians"):
            Shot(degrees)


def test_bandits_and_stored_matches():
    context = fowlplay.Context("game", "first", np.ones(2))
    match = fowlplay.Match(context, {"macro_length": 3 * ONE}, np.True_, ONE, np.float32(1), ONE)
    fowlplay.Experience().remember_match(match)
    choices = {"macro_length": np.array([1, 3])}
    bandits = fowlplay.Bandits(choices, fowlplay.Experience().matches(), scope="features", seed=ONE)
    assert bandits.best(context) == {"macro_length": 3}


@dataclass
class Board:
    cells: np.ndarray


@pytest.mark.parametrize(
    ("wrap", "cells"),
    [
        (lambda it: it, lambda it: it),
        (lambda it: (it, "white"), lambda it: it[0]),
        (lambda it: {"cells": it}, lambda it: it["cells"]),
        (Board, lambda it: it.cells),
    ],
    ids=["array", "tuple", "dict", "dataclass"],
)
def test_the_tree_search_plays_and_keeps_its_tree(wrap, cells):
    class Climb(fowlplay.ForwardModel):
        def actions(self, state):
            return np.arange(2 if cells(state)[0] < 4 else 0)

        def step(self, state, action, chance):
            return wrap(cells(state) + np.array((1, action)))

        def lost(self, state):
            return False

    game, state = Climb(), wrap(np.zeros(2))
    player = fowlplay.Player(game, lambda it: cells(it)[1], fowlplay.Modules(macro_length=2 * ONE), seed=ONE)
    for _ in range(4):
        state = game.step(state, player.act(state, fowlplay.Budget(steps=200 * ONE)), None)
    assert cells(state).tolist() == [4, 4]
    assert [game.same(state, wrap(np.array(it))) for it in ((4, 4), (4, 3))] == [True, False]


def test_an_agents_experience_may_be_given_as_its_folder(tmp_path):
    folder = tmp_path / "team"
    fowlplay.Experience(folder).save(Ensemble(), fowlplay.Experience().physics())
    assert fowlplay.BerAgent(experience=str(folder)).ensemble.shots == 0
    assert fowlplay.SearchAgent(cores=0, experience=folder)._ber.ensemble.shots == 0

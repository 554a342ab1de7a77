import asyncio
import contextlib
import math
import subprocess
import sys
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from fowlplay import Bird, InputError, PolicyAgent, Turn, draw, load_levels, qualify, see
from lab.practice.actions import shot_of
from lab.practice.observations import objects_of, pixels_of
from world.flight import path_of
from world.tuning import shipped_physics

NAME = "fowlplay:Fowlplay-v0"
MISS = (0.4, -1)


def at_nearest_pig(observation):
    return observation["pigs"][0, 5], 0.5


def played(env, seed):
    env.action_space.seed(0)
    steps = [env.reset(seed=seed)]
    for _ in range(6):
        steps.append(env.step(env.action_space.sample()))
        if np.ndim(steps[-1][2]) == 0 and steps[-1][2]:
            steps.append(env.reset())
    env.close()
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("levels", "world"), [("easy", "other"), ("endless:finals", "own")])
@pytest.mark.parametrize("observation", ["objects", "pixels"])
def test_gymnasium_accepts_it(levels, world, observation):
    check_env(gymnasium.make(NAME, levels=levels, observation=observation, world=world).unwrapped)


@pytest.mark.parametrize("imports", ["gymnasium", "fowlplay.cli, sys; assert 'numpy' not in sys.modules"])
def test_it_is_registered_whichever_is_imported_first(imports):
    code = f"import {imports}; import gymnasium; gymnasium.make({NAME!r}).reset()"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


def test_a_seed_repeats_exactly_and_another_differs():
    first, again, other = (tuple(played(gymnasium.make(NAME), seed)) for seed in (1, 1, 2))
    assert data_equivalence(first, again, exact=True)
    assert not data_equivalence(first[0], other[0])


def test_each_episode_hides_other_physics():
    level, rewards = load_levels("easy")[0], set()
    env = gymnasium.make(NAME, levels=[level])
    for seed in range(4):
        rewards.add(env.step(at_nearest_pig(env.reset(seed=seed)[0]))[1])
    assert len(rewards) > 1


def test_processes_give_what_one_process_gives():
    one = gymnasium.make_vec(NAME, 2, "sync")
    many = gymnasium.make_vec(NAME, 2, "async", vector_kwargs={"context": "spawn"})
    assert data_equivalence(tuple(played(one, 3)), tuple(played(many, 3)), exact=True)


def test_the_rewards_of_a_win_add_up_to_its_score(lone_pig):
    env = gymnasium.make(NAME, levels=[lone_pig])
    env.reset(seed=0)
    observation, *rest = env.step(MISS)
    assert rest == [0, False, False, {"won": False, "score": 0}]
    observation, reward, is_over, _, info = env.step(at_nearest_pig(observation))
    assert (is_over, info["won"], observation["pigs"].any()) == (True, True, False)
    assert 15_000 <= info["score"] == round(10_000 * reward)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(MISS)


def test_a_chosen_level_is_rendered_and_lost_with_its_last_bird(lone_pig, safe_pig):
    env = gymnasium.make(NAME, levels=[lone_pig, safe_pig], render_mode="rgb_array")
    env.reset(options={"level": 2})
    assert np.array_equal(env.render(), draw(safe_pig.scene))
    assert [env.step(MISS)[2:] for _ in range(2)][1] == (True, False, {"won": False, "score": 0})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"levels": "endless:hard"}, "endless:easy"),
        ({"levels": "nowhere"}, "no such file"),
        ({"levels": []}, "empty"),
        ({"observation": "rgb"}, "'pixels'"),
        ({"variation": math.nan}, "from 0 to 3"),
        ({"world": "real"}, "own or other"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make(NAME, **options)


def test_too_many_at_once_are_refused_but_forgotten_ones_do_not_count(lone_pig):
    for _ in range(140):
        gymnasium.make(NAME, levels=[lone_pig], disable_env_checker=True).reset()
    many = gymnasium.make_vec(NAME, 140, "sync", levels=[lone_pig], disable_env_checker=True)
    with contextlib.closing(many), pytest.raises(InputError, match="at most 100"):
        many.reset()


def test_a_wrong_level_or_action_is_named():
    env = gymnasium.make(NAME, levels="starter")
    with pytest.raises(InputError, match="1 to 8"):
        env.reset(options={"level": 0})
    with pytest.raises(InputError, match="not 'levels'"):
        env.reset(options={"levels": 1})
    env.reset()
    for action in ([0.1], [math.nan, 0]):
        with pytest.raises(ValueError, match="two numbers"):
            env.unwrapped.step(action)


@pytest.mark.parametrize("angle", [0, 0.7])
def test_the_tap_is_a_share_of_the_way_to_the_farthest_pig(lone_pig, angle):
    scene, flight = replace(lone_pig.scene, birds=(Bird.WHITE,)), shipped_physics().flight
    assert shot_of((angle, -1), scene).tap == 0
    tapped = shot_of((angle, 2 / 3), scene)
    path, plain = (path_of(scene.pivot, it, tapped, flight) for it in (Bird.WHITE, Bird.RED))
    parting = np.flatnonzero(np.abs(path[: len(plain)] - plain).max(axis=1) > 0.01)[0]
    assert path[parting, 0] == pytest.approx(scene.pigs[0].x, abs=1.5)


def test_a_screenshot_gives_nearly_the_observation_of_its_level():
    for level in load_levels("easy")[:3]:
        seen = see(draw(level.scene)).scene
        ours, theirs = objects_of(level.scene), objects_of(seen)
        assert np.array_equal(ours["birds"], theirs["birds"])
        assert np.abs(ours["pigs"] - theirs["pigs"]).max() < 0.05
        assert np.abs(ours["terrain"] - theirs["terrain"]).mean() < 0.01
        blocks = ours["blocks"][: len(level.scene.blocks), None]
        assert (np.abs(blocks - theirs["blocks"]).max(axis=2).min(axis=1) < 0.1).mean() > 0.8
        assert np.abs(pixels_of(seen) - pixels_of(level.scene).astype(float)).mean() < 1


def test_the_nearest_bodies_are_kept_when_there_are_too_many(lone_pig):
    pigs = tuple(replace(lone_pig.scene.pigs[0], x=x) for x in range(60, 20, -2))
    rows = objects_of(replace(lone_pig.scene, bodies=pigs))["pigs"]
    assert 100 * rows[:, 1] + lone_pig.scene.pivot[0] == pytest.approx(range(22, 46, 2), abs=0.01)


@pytest.mark.parametrize("observation", ["objects", "pixels"])
def test_a_policy_is_asked_even_if_vision_finds_no_bird_and_no_pig(lone_pig, observation):
    space, seen = gymnasium.make(NAME, observation=observation).observation_space, []
    agent = PolicyAgent(lambda it: seen.append(it) or (0, 0), observation)
    shot = agent.shoot(Turn(replace(lone_pig.scene, birds=(), bodies=(), loaded=False), math.inf))
    assert shot.angle == pytest.approx(math.radians(25))
    assert seen[0] in space


def test_a_policy_wins_a_round_through_pixels_and_a_socket(lone_pig):
    result = asyncio.run(qualify(PolicyAgent(at_nearest_pig), [lone_pig], minutes=1, seed=1))
    assert (result.total > 25_000, result.fallback_shots) == (True, 0)

"""The Gymnasium environment's steps a CPU second, with resets: python -m benchmarks.environment [STEPS]

A miss is cheap to simulate, so it also measures shots that are aimed at a pig, as a trained policy's are.
"""

import sys
from time import process_time

import gymnasium
from gymnasium.utils.env_checker import check_env

from lab.practice.actions import angles_at

LEAST_RATES = {"objects": 150, "pixels": 100}
"""On the easy levels."""


def random_action(env):
    return env.action_space.sample()


def aimed_action(env):
    scene, (arc, tap) = env.unwrapped.scene, env.action_space.sample()
    pig = scene.pigs[env.np_random.integers(len(scene.pigs))]
    return angles_at((pig.x, pig.y), scene)[0, int(arc > 0)], 0.5 + tap / 4


def rate(env, policy, steps):
    env.reset(seed=0)
    env.action_space.seed(0)
    seconds = 0
    for _ in range(steps):
        action, start = policy(env), process_time()
        if env.step(action)[2]:
            env.reset()
        seconds += process_time() - start
    return steps / seconds


def main(steps=500):
    are_fast = True
    for levels in ("easy", "endless:easy", "endless:finals"):
        for observation, least in LEAST_RATES.items():
            with gymnasium.make("fowlplay:Fowlplay-v0", levels=levels, observation=observation) as env:
                check_env(env.unwrapped, skip_close_check=True)
                random, aimed = (rate(env, policy, steps) for policy in (random_action, aimed_action))
            print(f"{levels}, {observation}: {random:.0f} with random shots, {aimed:.0f} with aimed ones")
            are_fast &= "easy" not in levels or random >= least
    return None if are_fast else f"too slow: the easy levels need {LEAST_RATES}"


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

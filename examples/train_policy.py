"""Needs stable-baselines3. Try it with: python examples/train_policy.py"""

import random

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from fowlplay import AgentOptions, PolicyAgent

PARTS = ["birds", "pigs"]  # without the blocks, a few minutes of training are enough


def make_environment():
    environment = gymnasium.make("fowlplay:Fowlplay-v0", levels="endless:easy")
    return gymnasium.wrappers.FilterObservation(environment, PARTS)


class Trained(PolicyAgent):
    def __init__(self):
        model = PPO.load("policy.zip")
        super().__init__(lambda seen: model.predict({it: seen[it] for it in PARTS}, deterministic=True)[0])


class RandomShots(PolicyAgent):
    def __init__(self):
        chance = random.Random(AgentOptions.current().seed)
        super().__init__(lambda seen: (chance.uniform(-1, 1), chance.uniform(-1, 1)))


if __name__ == "__main__":
    torch.set_num_threads(1)
    environments = make_vec_env(make_environment, n_envs=8)
    settings = {"n_steps": 128, "learning_rate": 1e-3, "gamma": 0.7, "policy_kwargs": {"log_std_init": -1.5}}
    PPO("MultiInputPolicy", environments, seed=1, verbose=1, **settings).learn(30_000).save("policy.zip")

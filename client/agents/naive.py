"""The strategy of the competition's sample agent: shoot at any pig."""

import math
import random

from client.agent import Agent, Turn
from client.agents.calibration import NewAim, calibrated_aim
from client.agents.options import AgentOptions
from planner.aim.plain import plain_shot
from planner.ber.taps import tapped_shot
from world.flight import Shot
from world.plain import plain
from world.scene import Bird

_TAP_PERCENTS = {Bird.YELLOW: range(65, 90), Bird.BLUE: range(65, 85), Bird.WHITE: range(50, 70)}
_HIGH_SHOT_CHANCE = 1 / 6
_NUDGE_PIXELS = 10


class NaiveAgent(Agent):
    def __init__(self, seed: int | None = None, aim: NewAim | None = None) -> None:
        given = AgentOptions.current()
        self._chance = random.Random(given.seed if seed is None else plain(seed))
        self._aim = aim or given.new_aim()
        self._last_target = (math.inf, math.inf)

    def shoot(self, turn: Turn) -> Shot:
        if not turn.scene.pigs:
            return plain_shot(turn.scene)
        pig = self._chance.choice(turn.scene.pigs)
        x, y = turn.scene.camera.to_pixels((pig.x, pig.y)).tolist()
        if math.dist((x, y), self._last_target) < _NUDGE_PIXELS:
            direction = self._chance.uniform(0, math.tau)
            x, y = x + _NUDGE_PIXELS * math.cos(direction), y + _NUDGE_PIXELS * math.sin(direction)
        self._last_target = x, y
        trajectories = calibrated_aim(turn, self._aim)
        pulls = trajectories.pulls_to((x, y))
        if not pulls:
            return plain_shot(turn.scene)
        # It opens a level with a high shot, whose trail calibrates the aim.
        goes_high = not (turn.attempts or turn.shots) or self._chance.random() < _HIGH_SHOT_CHANCE
        percent = self._chance.choice(_TAP_PERCENTS.get(turn.bird, [0]))
        return tapped_shot(trajectories, pulls[-1 if goes_high else 0], x, percent)

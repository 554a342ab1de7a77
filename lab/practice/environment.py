"""The Gymnasium environment: an episode is an attempt, and a step is a shot."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any
from weakref import WeakSet

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from arena.art import draw_play
from arena.level_files import Difficulty, LevelSources, load_levels
from arena.variation import hidden_layout, hidden_physics
from lab.checks import checked_variation
from lab.levels.generating import quick_level
from lab.practice.actions import shot_of
from lab.practice.observations import OBJECT_SHAPES, PIXEL_SHAPE, observer
from lab.practice.simulated_round import SimulatedAttempt
from world.camera import Picture
from world.errors import InputError
from world.scene import Scene
from world.tuning import shipped_physics

_POINTS_PER_REWARD = 10_000
_ENDLESS = "endless:"
_MOST_OPEN = 100
"""In one process. The engine has room for about 128 worlds, and crashes beyond them."""

_open: WeakSet["Environment"] = WeakSet()


class Environment(gymnasium.Env[Any, ArrayLike]):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        levels: LevelSources = "endless:easy",
        observation: str = "objects",
        variation: float = 1.0,
        render_mode: str | None = None,
        world: str = "own",
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"the render mode is 'rgb_array' or None, not {render_mode!r}")
        self.render_mode, self._observe = render_mode, observer(observation)
        self._variation, self._around = checked_variation(variation), shipped_physics(world)
        self._generate = _generator(levels)
        self._scenes = [] if self._generate else [it.scene for it in load_levels(levels)]
        if not (self._generate or self._scenes):
            raise InputError("the list of levels is empty")
        self._attempt: SimulatedAttempt | None = None
        self.action_space = spaces.Box(-1, 1, (2,))
        self.observation_space = (
            spaces.Box(0, 255, PIXEL_SHAPE, np.uint8)
            if observation == "pixels"
            else spaces.Dict({name: spaces.Box(-1, 1, shape) for name, shape in OBJECT_SHAPES.items()})
        )

    @property
    def scene(self) -> Scene:
        return self._current.scene

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if unknown := [name for name in options or {} if name != "level"]:
            raise InputError(f"the only option of reset is 'level', not {unknown[0]!r}")
        super().reset(seed=seed)
        chance = Random(int(self.np_random.integers(2**63)))
        scene = self._next_scene(chance, **options or {})
        self.close()
        if len(_open) >= _MOST_OPEN:
            raise InputError(f"a process holds at most {_MOST_OPEN} open environments; use more processes")
        _open.add(self)
        layout = hidden_layout(scene, chance, self._variation)
        self._attempt = SimulatedAttempt(
            layout, hidden_physics(chance, self._variation, self._around), chance
        )
        return self._observe(scene), self._info()

    def step(self, action: ArrayLike) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        attempt = self._current
        if attempt.is_over:
            raise gymnasium.error.ResetNeeded("the attempt is over; call reset() before the next step")
        before = attempt.points
        attempt.shoot(shot_of(action, attempt.scene))
        reward = ((attempt.score or attempt.points) - before) / _POINTS_PER_REWARD
        return self._observe(attempt.scene), reward, attempt.is_over, False, self._info()

    def render(self) -> Picture | None:
        return draw_play(self.scene, self._current.points) if self.render_mode else None

    def close(self) -> None:
        if self._attempt:
            self._attempt.close()
        self._attempt = None
        _open.discard(self)

    @property
    def _current(self) -> SimulatedAttempt:
        if not self._attempt:
            raise gymnasium.error.ResetNeeded("no attempt has begun; call reset() first")
        return self._attempt

    def _next_scene(self, chance: Random, level: int | None = None) -> Scene:
        if level is None:
            return self._generate(chance.getrandbits(63)) if self._generate else chance.choice(self._scenes)
        if level not in range(1, len(self._scenes) + 1):
            numbers = f"1 to {len(self._scenes)}" if self._scenes else "only those of a set or a folder"
            raise InputError(f"there is no level {level!r}; the levels with a number are {numbers}")
        return self._scenes[int(level) - 1]

    def _info(self) -> dict[str, Any]:
        return {"won": self._current.is_won, "score": self._current.score}


def _generator(levels: LevelSources) -> Callable[[int], Scene] | None:
    if not (isinstance(levels, str) and levels.startswith(_ENDLESS)):
        return None
    generators = {f"{_ENDLESS}{it}": partial(quick_level, it) for it in Difficulty}
    if levels not in generators:
        raise InputError(f"{levels}: the endless levels are {', '.join(generators)}")
    return generators[levels]

"""Crossfire: cross a maze to the goal while turrets fire at random."""

import functools
from random import Random

from benchmarks.gvgai.game import LAST_TICK, LOST, PLAYING, TICK, WON, Game, Point, State
from world.errors import InputError

TURRET_SPEED, BOMB_SPEED, FIRING_CHANCE, COOLDOWN, GOAL_POINTS = 0.1, 0.9, 0.4, 3, 5

Bomb = tuple[frozenset[int], int, int, int, int]
"""The cells that it will ever touch, its turret's place, its velocity, its first tick and its last.

Its place at any tick follows from those, so bombs need no moving."""


class Crossfire(Game):
    """Its own parts of the state: the turrets' places, and the bombs.

    A turret's facing is drawn anew each tick, so it is drawn only when it matters, and not kept."""

    legend = "wAgt"

    def __init__(self, layout: str) -> None:
        super().__init__(layout)
        self.require_fence()
        self._goals = self.cells("g")
        self._in_wall = self.overlaps("w")
        self._creeps, self._flights = self.velocities(TURRET_SPEED), self.velocities(BOMB_SPEED)
        self._lane = functools.lru_cache(4096)(self._trace)
        if len(self._goals) != 1:
            raise InputError("this game needs exactly one goal")
        self.start = (PLAYING, 0, 0, self.cells("A")[0], list(map(self.pixel, self.cells("t"))), [])

    def step(self, state: State, action: int, chance: Random) -> State:
        _, score, tick, cell, turrets, bombs = state
        cell = self.walks[cell][action]
        phase = tick % COOLDOWN
        if phase == 0:
            bombs = [bomb for bomb in bombs if bomb[4] >= tick]
            random = chance.random
            for place in turrets:
                if (draw := random()) < FIRING_CHANCE:
                    velocity = self._flights[int(draw * (4 / FIRING_CHANCE))]
                    lane, ticks = self._lane(place, velocity)
                    bombs.append((lane, place, velocity, tick, tick + ticks))
        elif phase == 2:
            in_wall, creeps, bits = self._in_wall, self._creeps, chance.getrandbits
            turrets = [place if in_wall[ahead := place + creeps[bits(2)]] else ahead for place in turrets]
        outcome = LOST if tick == LAST_TICK else PLAYING
        for bomb in bombs:
            if cell in bomb[0] and tick <= bomb[4]:
                (x, y), (bomb_x, bomb_y) = self.corners[cell], self._bomb_point(bomb, tick)
                if abs(x - bomb_x) < self.size and abs(y - bomb_y) < self.size:
                    outcome, score = LOST, score - 1
        if cell in self._goals:
            outcome, score = WON, score + GOAL_POINTS
        return outcome, score, tick + 1, cell, turrets, bombs

    def portals(self, state: State) -> tuple[int, ...]:
        return self._goals

    def movables(self, state: State) -> list[Point]:
        tick = state[TICK] - 1
        return [self._bomb_point(bomb, tick) for bomb in state[5] if tick < bomb[4]]

    def _bomb_point(self, bomb: Bomb, tick: int) -> Point:
        _, place, velocity, fired, _ = bomb
        if tick > fired:
            place += velocity * (tick - fired - 1)
        return place % self.width, place // self.width

    def _trace(self, start: int, velocity: int) -> tuple[frozenset[int], int]:
        """The cells that a bomb touches, and the ticks until a wall destroys it."""
        end, ticks = start, 1
        while not self._in_wall[end]:
            end, ticks = end + velocity, ticks + 1
        size = self.size
        top, left = divmod(min(start, end), self.width)
        bottom, right = divmod(max(start, end), self.width)
        return _block(left // size, top // size, -(-right // size), -(-bottom // size), self.columns), ticks


@functools.cache
def _block(left: int, top: int, right: int, bottom: int, columns: int) -> frozenset[int]:
    return frozenset(y * columns + x for y in range(top, bottom + 1) for x in range(left, right + 1))

"""What the three games share: layouts, actions, and the view that a heuristic gets."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from planner.mcts.model import ForwardModel
from world.errors import InputError

UP, DOWN, LEFT, RIGHT, NOTHING, FIRE = range(6)
HEADINGS = ((0, -1), (0, 1), (-1, 0), (1, 0))
PLAYING, WON, LOST = range(3)
LAST_TICK = 2000
MOST_CELLS = 80
"""On a side. Beyond it the slowest sprites would move by no pixel at all."""

State = tuple[Any, ...]
"""Outcome, score, the next tick, the avatar's cell, and then the game's own parts.

A plain tuple, since making a named one would take a quarter of a step."""
OUTCOME, SCORE, TICK, CELL = range(4)

Point = tuple[int, int]
"""The top left pixel of a sprite."""


class Game(ForwardModel[State, int]):
    """Cells are numbered row by row, and so are pixels: a sprite's place or velocity is one number."""

    null_action = NOTHING
    legend: ClassVar[str]
    moves: ClassVar[tuple[int, ...]] = (UP, DOWN, LEFT, RIGHT)
    start: State

    def __init__(self, layout: str) -> None:
        rows = layout.strip("\r\n").splitlines()
        self._letters = "".join(rows)
        if not rows or len(set(map(len, rows))) > 1:
            raise InputError("a layout needs rows of one length")
        self.columns, self.rows = len(rows[0]), len(rows)
        if max(self.columns, self.rows) > MOST_CELLS:
            raise InputError(f"a layout has at most {MOST_CELLS} cells a side")
        if unknown := set(self._letters) - set(self.legend + ". "):
            raise InputError(f"{min(unknown)!r} means nothing in this game")
        if len(self.cells("AB")) != 1:
            raise InputError("a layout needs exactly one player")
        self.size = 800 // max(self.columns, self.rows)
        self.width, self.height = self.columns * self.size, self.rows * self.size
        self.corners = [(x * self.size, y * self.size) for y in range(self.rows) for x in range(self.columns)]
        self.walks = [self._walks_from(cell) for cell in range(len(self._letters))]
        """For each cell, where the four directions and doing nothing lead."""

    def actions(self, state: State) -> Sequence[int]:
        return () if state[OUTCOME] else self.moves

    simulation_actions = actions

    def lost(self, state: State) -> bool:
        return bool(state[OUTCOME] == LOST)

    @abstractmethod
    def portals(self, state: State) -> tuple[int, ...]:
        """As cells."""

    @abstractmethod
    def movables(self, state: State) -> Iterable[Point]: ...

    def resources(self, state: State) -> Iterable[Point]:
        return ()

    def resources_held(self, state: State) -> int:
        return 0

    def cells(self, letters: str) -> tuple[int, ...]:
        return tuple(cell for cell, letter in enumerate(self._letters) if letter in letters)

    def pixel(self, cell: int) -> int:
        x, y = self.corners[cell]
        return y * self.width + x

    def point(self, pixel: int) -> Point:
        return pixel % self.width, pixel // self.width

    def velocities(self, speed: float) -> tuple[int, ...]:
        """For each heading, from a speed in cells."""
        return tuple(int(speed * self.size) * (y * self.width + x) for x, y in HEADINGS)

    def overlaps(self, letter: str) -> bytes:
        """For each pixel, whether a sprite there overlaps a cell with that letter."""
        overlapping = np.zeros((self.height, self.width), np.uint8)
        for x, y in (self.corners[cell] for cell in self.cells(letter)):
            overlapping[
                max(0, y - self.size + 1) : y + self.size, max(0, x - self.size + 1) : x + self.size
            ] = 1
        return overlapping.tobytes()

    def require_fence(self) -> None:
        letters, columns = self._letters, self.columns
        if set(letters[:columns] + letters[-columns:] + letters[::columns] + letters[::-columns]) != {"w"}:
            raise InputError("this game needs a wall all around")

    def _walks_from(self, cell: int) -> tuple[int, ...]:
        row, column = divmod(cell, self.columns)
        ends = []
        for x, y in HEADINGS:
            end = cell + y * self.columns + x
            inside = 0 <= column + x < self.columns and 0 <= row + y < self.rows
            ends.append(end if inside and self._letters[end] != "w" else cell)
        return (*ends, cell)

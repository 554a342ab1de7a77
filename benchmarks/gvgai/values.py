"""What a state is worth: the game's score, or the thesis's heuristic. Neither knows which game it is."""

import functools
import math
from collections.abc import Iterable
from itertools import repeat

from benchmarks.gvgai.game import CELL, OUTCOME, SCORE, WON, Game, Point, State

WIN, LOSS = 1000.0, 0.0


def plain_value(state: State) -> float:
    if state[OUTCOME]:
        return WIN if state[OUTCOME] == WON else LOSS
    return float(state[SCORE])


class Heuristic:
    """Seeks resources, portals and new ground, and shuns what moves. It serves one match."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._greatest = math.hypot(game.width, game.height)
        self._visits = [0] * len(game.corners)
        self._to_portals = functools.cache(self._lines_to)

    def __call__(self, state: State) -> float:
        if state[OUTCOME]:
            return plain_value(state)
        game, cell, greatest = self._game, state[CELL], self._greatest
        avatar = game.corners[cell]
        self._visits[cell] += 1
        value: float = state[SCORE] + game.resources_held(state) + 1 - self._visits[cell] / greatest
        if resources := game.resources(state):
            value += 2 * (1 - _nearest(avatar, resources) / greatest)
        if movables := game.movables(state):
            value += _nearest(avatar, movables) / greatest
        if portals := game.portals(state):
            value += 1 - self._to_portals(portals)[cell] / greatest
        return value

    def _lines_to(self, cells: tuple[int, ...]) -> list[float]:
        corners = self._game.corners
        return [_nearest(corner, (corners[cell] for cell in cells)) for corner in corners]


def _nearest(point: Point, others: Iterable[Point]) -> float:
    return min(map(math.dist, repeat(point), others))

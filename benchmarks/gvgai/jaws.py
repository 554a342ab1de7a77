"""Jaws: survive among fish and a shark for 1,000 ticks, shooting fish and collecting their shells."""

from random import Random
from typing import TypeVar

from benchmarks.gvgai.game import FIRE, HEADINGS, LOST, NOTHING, PLAYING, RIGHT, TICK, WON, Game, Point, State
from world.errors import InputError

SPEED, FISH_PERIOD, FISH_CHANCE, SHARK_CHANCE = 0.1, 10, 0.1, 0.025
MOST_SHELLS, SHELLS_TO_KILL, FANG_POINTS, WINNING_TICK = 20, 15, 1000, 1000
UNBORN, GONE = "unborn", "gone"
"""A shark that is not a point; a fang is GONE, a cell, or HELD."""
HELD = "held"

Fish = tuple[int, int, int, int]
"""Its x at tick 0 had it always swum, its velocity, its first tick and its last. Fish need no moving."""
Torpedo = tuple[int, int, int, int]
"""Its x, its row, and the change of each in a tick."""
Item = TypeVar("Item")
Rows = list[tuple[Item, ...]]


class Jaws(Game):
    """Its own parts of the state: facing, torpedoes, fish and shells by row, shells held, shark, fang."""

    legend = "A123"
    moves = (*Game.moves, FIRE)

    def __init__(self, layout: str) -> None:
        super().__init__(layout)
        self._swim = int(SPEED * self.size)
        self._last_x, self._last_y = self.corners[-1]
        self._fish_holes = [(cell, -self._swim) for cell in self.cells("1")]
        self._fish_holes += [(cell, self._swim) for cell in self.cells("2")]
        self._all_holes, self._lasting_holes, self._shark_holes = map(self.cells, ("123", "12", "3"))
        if len(self._shark_holes) > 1:
            raise InputError("this game takes one shark hole at most")
        shark, empty = UNBORN if self._shark_holes else GONE, [()] * self.rows
        self.start = (PLAYING, 0, 0, self.cells("A")[0], RIGHT, [], empty, empty, 0, shark, GONE)

    def step(self, state: State, action: int, chance: Random) -> State:
        _, score, tick, cell, facing, torpedoes, fish, shells, held, shark, fang = state
        size = self.size
        chased = self.corners[cell]
        if action == facing:
            # The shark moves before the screen's edge puts the avatar back.
            chased = chased[0] + HEADINGS[action][0] * size, chased[1] + HEADINGS[action][1] * size
            cell = self.walks[cell][action]
        elif action < NOTHING:
            facing = action
        x, y = self.corners[cell]
        row = y // size

        if shark is UNBORN:
            if chance.random() < SHARK_CHANCE:
                shark = self.corners[self._shark_holes[0]]
        elif shark is not GONE:
            shark = self._chase(shark, *chased, chance)
        if not tick % FISH_PERIOD:
            for hole, velocity in self._fish_holes:
                if chance.random() < FISH_CHANCE:
                    fish = self._hatch(fish, hole, velocity, tick)

        # Before the torpedoes, since a fish that is shot in this tick still bites.
        dead = fish[row] and self._touching(fish[row], x, tick)
        if action == FIRE:
            across, down = HEADINGS[facing]
            torpedoes = [*torpedoes, (x, row, across * size, down)]  # It flies into the cell ahead at once.
        if torpedoes:
            torpedoes, shot = self._fly(torpedoes, fish, shark, tick)
            for shot_row, victim in shot:
                fish = _with_row(fish, shot_row, tuple(it for it in fish[shot_row] if it is not victim))
                shells = _with_row(shells, shot_row, (*shells[shot_row], _fish_x(victim, tick)))
                score += 1

        if fang == cell:
            fang, score = HELD, score + FANG_POINTS
        if held < MOST_SHELLS:
            for shell in shells[row]:
                if -size < shell - x < size and held < MOST_SHELLS:
                    place = shells[row].index(shell)
                    shells = _with_row(shells, row, shells[row][:place] + shells[row][place + 1 :])
                    held, score = held + 1, score + 1
        if type(shark) is tuple and -size < shark[0] - x < size and -size < shark[1] - y < size:
            dead = dead or held <= SHELLS_TO_KILL
            if held >= SHELLS_TO_KILL:
                shark, fang = GONE, cell
        outcome = LOST if dead else WON if tick == WINNING_TICK else PLAYING
        return outcome, score, tick + 1, cell, facing, torpedoes, fish, shells, held, shark, fang

    def portals(self, state: State) -> tuple[int, ...]:
        return self._all_holes if state[9] is UNBORN else self._lasting_holes

    def movables(self, state: State) -> list[Point]:
        tick, size = state[TICK] - 1, self.size
        return [(_fish_x(it, tick), y * size) for y, row in enumerate(state[6]) for it in row if tick < it[3]]

    def resources(self, state: State) -> list[Point]:
        shells = [(x, y * self.size) for y, row in enumerate(state[7]) for x in row]
        return shells if state[10] in (GONE, HELD) else [*shells, self.corners[state[10]]]

    def resources_held(self, state: State) -> int:
        return int(state[8] + (state[10] is HELD))

    def _chase(self, shark: Point, to_x: int, to_y: int, chance: Random) -> Point:
        x, y = shark
        swim = self._swim
        # GVGAI tries each direction by one pixel, so the shark may overshoot.
        across, down = to_x != x, to_y != y
        if across and (not down or chance.random() < 0.5):
            x += swim if to_x > x else -swim
        elif down:
            y += swim if to_y > y else -swim
        else:
            x, y = (at + swim * it for at, it in zip(shark, HEADINGS[chance.getrandbits(2)], strict=True))
        return (x, y) if 0 <= x <= self._last_x and 0 <= y <= self._last_y else shark

    def _hatch(self, fish: Rows[Fish], hole: int, velocity: int, tick: int) -> Rows[Fish]:
        x, row = self.corners[hole][0], hole // self.columns
        room = self._last_x - x if velocity > 0 else x
        new = (x - velocity * (tick + 1), velocity, tick, tick + 2 + room // self._swim)
        return _with_row(fish, row, (*(it for it in fish[row] if it[3] >= tick), new))

    def _touching(self, row: tuple[Fish, ...], x: int, tick: int) -> list[Fish]:
        touching, size = [], self.size
        for fish in row:
            origin, velocity, born, last = fish
            if -size < origin + velocity * (tick + (tick == born)) - x < size and tick <= last:
                touching.append(fish)
        return touching

    def _fly(
        self, torpedoes: list[Torpedo], fish: Rows[Fish], shark: Point | str, tick: int
    ) -> tuple[list[Torpedo], list[tuple[int, Fish]]]:
        """The torpedoes that are left after a tick, and the fish that they shot, each with its row."""
        left, size = [], self.size
        shot: list[tuple[int, Fish]] = []
        for x, row, across, down in torpedoes:
            x += across
            row += down
            if not 0 <= row < self.rows:
                continue
            if fish[row] and (victims := self._touching(fish[row], x, tick)):
                shot += [(row, it) for it in victims if (row, it) not in shot]
            elif 0 <= x < self.width and not (
                type(shark) is tuple and -size < shark[0] - x < size and -size < shark[1] - row * size < size
            ):
                left.append((x, row, across, down))
        return left, shot


def _fish_x(fish: Fish, tick: int) -> int:
    origin, velocity, born, _ = fish
    return origin + velocity * (tick + (tick == born))


def _with_row(rows: Rows[Item], row: int, items: tuple[Item, ...]) -> Rows[Item]:
    return [*rows[:row], items, *rows[row + 1 :]]

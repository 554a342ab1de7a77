"""Camel Race: reach a goal before any camel does."""

from random import Random

from benchmarks.gvgai.game import LAST_TICK, LEFT, LOST, PLAYING, RIGHT, TICK, WON, Game, Point, State

STRAIGHT = {"h": (0.6, RIGHT), "n": (0.3, RIGHT), "t": (0.15, RIGHT)}
STRAIGHT |= {"f": (0.6, LEFT), "m": (0.3, LEFT), "s": (0.15, LEFT)}
RANDOM_SPEED, FIRST_DRAW, TICKS_HELD = 0.25, 8, 9


class CamelRace(Game):
    """Its own parts of the state: the number of camels that have arrived, and the random camels."""

    legend = "wABghntfmsr"

    def __init__(self, layout: str) -> None:
        super().__init__(layout)
        self.require_fence()
        self._goals = self.cells("g")
        self._in_wall, self._at_goal = self.overlaps("w"), self.overlaps("g")
        self._wandering = self.velocities(RANDOM_SPEED)
        # Nothing affects a straight camel, so its race is run once, here.
        self._arrivals = [0] * (LAST_TICK + 1)
        self._straight: list[list[Point]] = [[] for _ in range(LAST_TICK + 2)]
        for letter, (speed, heading) in STRAIGHT.items():
            for cell in self.cells(letter):
                self._run(self.pixel(cell), self.velocities(speed)[heading])
        self.start = (PLAYING, 0, 0, self.cells("AB")[0], 0, [(self.pixel(it), 0) for it in self.cells("r")])

    def step(self, state: State, action: int, chance: Random) -> State:
        _, score, tick, cell, arrived, camels = state
        cell = self.walks[cell][action]
        arrivals = self._arrivals[tick]
        if camels:
            if tick % TICKS_HELD == FIRST_DRAW:
                camels = [(place, self._wandering[chance.getrandbits(2)]) for place, _ in camels]
            moved = []
            for place, velocity in camels:
                ahead = place + velocity
                if self._at_goal[ahead]:
                    arrivals += 1
                else:
                    moved.append((place if self._in_wall[ahead] else ahead, velocity))
            camels = moved
        arrived += arrivals
        if cell in self._goals:
            return WON, score + 1 - arrivals, tick + 1, cell, arrived, camels
        outcome = LOST if arrived == 1 or tick == LAST_TICK else PLAYING
        return outcome, score - arrivals, tick + 1, cell, arrived, camels

    def portals(self, state: State) -> tuple[int, ...]:
        return self._goals

    def movables(self, state: State) -> list[Point]:
        return self._straight[state[TICK]]

    def _run(self, place: int, velocity: int) -> None:
        self._straight[0].append(self.point(place))
        for tick in range(LAST_TICK + 1):
            ahead = place + velocity if tick else place
            if self._at_goal[ahead]:
                self._arrivals[tick] += 1
                return
            place = place if self._in_wall[ahead] else ahead
            self._straight[tick + 1].append(self.point(place))

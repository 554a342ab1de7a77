"""One team's place at the server: its game, its clock and its scores, with the official server's waits."""

import random
from collections.abc import Sequence

from arena import art
from arena.game import Game
from arena.level_files import Level
from protocol.clock import Clock
from protocol.messages import Drag, Frame, GameState
from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH
from world.constants import Physics
from world.flight import LONGEST_TAP

# Seconds, as measured on ABServer 1.32.
_LOOK = 0.02
_SCREENSHOT = 0.036
_SAFE_WAIT = 15.0
_SEQUENCE_GAP = 5.0
_READ_SCORE = 1.15
_ZOOM = 2.5
_CLICK = 1.0
_LOAD = {GameState.LEVEL_SELECTION: 4.1, GameState.PLAYING: 5.7, GameState.LOST: 4.65, GameState.WON: 4.65}
_NEXT_LEVEL_EXTRA = 1.2
_RESTART = {GameState.LEVEL_SELECTION: 6.05, GameState.PLAYING: 7.1, GameState.LOST: 8.1, GameState.WON: 8.05}


class Seat:
    def __init__(
        self, levels: Sequence[Level], physics: Physics, chance: random.Random, clock: Clock
    ) -> None:
        self.level = 1
        self.scores = [0] * len(levels)
        self._levels, self._physics, self._chance, self._clock = levels, physics, chance, clock
        self._started = clock.now()
        self._game: Game | None = None

    @property
    def seconds_played(self) -> float:
        return self._clock.now() - self._started

    def leave_level(self) -> None:
        if self._game:
            self._game.close()
        self._game = None

    async def state(self) -> GameState:
        await self._wait(_LOOK)
        return self._game.state if self._game else GameState.LEVEL_SELECTION

    async def screenshot(self) -> Frame:
        await self._wait(_SCREENSHOT)
        picture = self._game.picture() if self._game else art.draw_menu()
        return Frame(SCREEN_WIDTH, SCREEN_HEIGHT, picture.tobytes())

    async def shoot(self, drags: Sequence[Drag], safe: bool) -> bool:
        """Fires those inside the allowed region, and tells whether a level was being played."""
        if await self.state() is not GameState.PLAYING or self._game is None:
            return False
        game, start = self._game, self._clock.now()
        for number, drag in enumerate(drags):
            if drag.is_allowed:
                await self._wait(start + number * _SEQUENCE_GAP - self._clock.now())
                game.drag(drag)
                if drag.tap_ms > 0:
                    await self._wait(min(drag.tap_ms / 1000, LONGEST_TAP) + self._physics.flight.tap_delay)
                    game.tap()
        if safe:
            await self._wait(_SAFE_WAIT)
            await self._record_win()
        return True

    async def click(self) -> None:
        await self._wait(0)
        if self._game:
            self._game.tap()
        await self._wait(_CLICK)

    async def zoom(self) -> None:
        """The view is always the zoomed-out one; only the wait is real."""
        await self._wait(_ZOOM)

    async def load(self, level: int) -> None:
        level = (level - 1) % len(self._levels) + 1 if level else self.level
        state = await self._record_win()
        is_next = state is GameState.WON and level == self.level + 1
        await self._start(level, _LOAD[state] + _NEXT_LEVEL_EXTRA * is_next)

    async def restart(self) -> None:
        state = await self._record_win()
        if self._game:
            await self._start(self.level, _RESTART[state])
        else:
            await self._wait(_RESTART[state])

    async def _record_win(self) -> GameState:
        """The only way in which a score counts: the won page is showing when the server happens to look."""
        state = await self.state()
        if self._game and state is GameState.WON:
            self.scores[self.level - 1] = max(self.scores[self.level - 1], self._game.score)
            await self._wait(_READ_SCORE)
        return state

    async def _start(self, level: int, seconds: float) -> None:
        self.leave_level()
        await self._wait(seconds)
        self.leave_level()  # a second connection of this team may have loaded meanwhile
        self.level = level
        self._game = Game(self._levels[level - 1].scene, self._physics, self._chance, self._clock.now())

    async def _wait(self, seconds: float) -> None:
        await self._clock.sleep(max(0, seconds))
        if self._game:
            self._game.advance(self._clock.now())

"""One connection's game window, driven with the official server's waits."""

import random
from collections.abc import Sequence

from arena import art
from arena.camera import FULL_ZOOM, HALF_ZOOM
from arena.faults import Fault, Faults
from arena.game import Game
from arena.notes import Notebook
from arena.round_state import Team, Win
from protocol.messages import EMPTY_DRAG, REGION_RIGHT, REGION_TOP, SAFE_WAIT, Drag, Frame, GameState
from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH
from world.constants import Physics
from world.layout import Layout

DISPLACED = "a shot is aimed from where the sling is not; the camera may have moved since the screenshot"
_DISPLACED_PIXELS = 2.5
"""More than the detectors' boxes of one sling differ by."""

# Seconds, as measured on ABServer 1.32.
_LOOK = 0.02
_SCREENSHOT = 0.036
_SEQUENCE_GAP = 5.0
_READ_SCORE = 1.1
_ZOOM = 2.5
_CLICK = 1.0
_LOAD = {GameState.LEVEL_SELECTION: 4.1, GameState.PLAYING: 5.7, GameState.LOST: 4.65, GameState.WON: 4.65}
_NEXT_LEVEL_EXTRA = 1.1
_RESTART = {
    GameState.LEVEL_SELECTION: 6.05,
    GameState.PLAYING: 7.1,
    GameState.LOST: 8.05,
    GameState.WON: 8.05,
}


class Window:
    def __init__(
        self,
        team: Team,
        levels: Sequence[Layout],
        physics: Physics,
        chance: random.Random,
        notes: Notebook,
        faults: Faults,
        camera_chance: random.Random | None,
    ) -> None:
        self.team = team
        self._faults, self._camera_chance = faults, camera_chance
        self._levels, self._physics, self._chance, self._notes = levels, physics, chance, notes
        self._game: Game | None = None
        self._is_recorded = False
        self._has_seen_release_time = False

    def leave_level(self, why: str) -> None:
        if self._game:
            self._game.advance(self.team.clock.now())
            if self._game.is_cleared and not self._is_recorded:
                win = Win(self.team.clock.now(), self.team.level, self._game.winning_score)
                self.team.unrecorded_wins.append(win)
                self._notes.mistake(f"a win on level {self.team.level} is not recorded: {why}")
            self._game.close()
        self._game, self._is_recorded = None, False

    async def state(self) -> GameState:
        await self._wait(_LOOK)
        return self._game.state if self._game else GameState.LEVEL_SELECTION

    async def screenshot(self) -> Frame:
        await self._wait(_SCREENSHOT)
        picture = self._game.picture(self._has_pop_up) if self._game else art.draw_menu()
        return Frame(SCREEN_WIDTH, SCREEN_HEIGHT, picture.tobytes())

    async def shoot(self, drags: Sequence[Drag], safe: bool) -> bool:
        """Fires those inside the allowed region, and tells whether a level was being played."""
        if await self.state() is not GameState.PLAYING or self._game is None:
            self._notes.mistake("a shot is not fired: no level is being played")
            return False
        game, events = self._game, self._timetable(drags)
        # The first event is sent at once, whatever its time.
        start = self.team.clock.now() - (events[0][0] if events else 0)
        for seconds, drag in events:
            await self._wait(start + seconds - self.team.clock.now())
            if drag is None or drag == EMPTY_DRAG:
                self._tap()
            elif self._has_pop_up:
                self._press_pop_up(drag)
            else:
                self._drag(game, drag)
        if safe:
            await self._wait(SAFE_WAIT)
            await self._record_win()
        return True

    def _tap(self) -> None:
        if self._game and not self._has_pop_up:
            self._game.tap()

    def _drag(self, game: Game, drag: Drag) -> None:
        if (drag.dx or drag.dy) and game.pixels_beside_sling(drag) > _DISPLACED_PIXELS:
            self._notes.mistake(DISPLACED)
        if problem := game.drag(drag):
            self._notes.mistake(f"a shot is not fired: {problem}")
        else:
            self.team.shots += 1

    def _press_pop_up(self, drag: Drag) -> None:
        if art.is_on_button((drag.x, drag.y)):
            self._faults.close_pop_up(self.team.seconds_played)
        else:
            self._notes.mistake("a shot is not fired: a pop-up covers the level")

    def _has(self, fault: Fault) -> bool:
        return fault in self._faults.at(self.team.seconds_played)

    @property
    def _has_pop_up(self) -> bool:
        return self._has(Fault.POP_UP) or self._has(Fault.STUCK_POP_UP)

    def _timetable(self, drags: Sequence[Drag]) -> list[tuple[float, Drag | None]]:
        """When each drag and each tap (None) is sent."""
        if any(drag.release_ms for drag in drags):
            self._has_seen_release_time = True
            self._notes.mistake("a t1 other than 0 delays no first shot, and spoils all later sequences")
        events: list[tuple[float, Drag | None]] = []
        for number, drag in enumerate(drags):
            if not drag.is_allowed:
                region = f"x <= {REGION_RIGHT} and y >= {REGION_TOP}"
                self._notes.mistake(f"a shot is not fired: both its ends need {region}")
                continue
            release = drag.release_ms / 1000 if self._has_seen_release_time else number * _SEQUENCE_GAP
            events.append((release, drag))
            if drag.tap_ms > 0:
                events.append((release + drag.tap_ms / 1000, None))
        return sorted(events, key=lambda event: event[0])

    async def click(self) -> None:
        await self._wait(0)
        self._tap()
        if self._game and not self._has_pop_up:
            self._game.camera.recall(self.team.clock.now())
        await self._wait(_CLICK)

    async def zoom(self, inwards: bool) -> None:
        await self._wait(_ZOOM)
        if self._game:
            self._game.camera.zoom = FULL_ZOOM if inwards else 1

    async def load(self, level: int) -> None:
        level = (level - 1) % len(self._levels) + 1 if level else self.team.level
        state = await self._record_win()
        is_next = state is GameState.WON and level == self.team.level + 1
        await self._start(level, _LOAD[state] + _NEXT_LEVEL_EXTRA * is_next)

    async def restart(self) -> None:
        state = await self._record_win()
        if self._game:
            await self._start(self.team.level, _RESTART[state])
        else:
            self._notes.mistake("a restart on the level menu starts nothing; send a load")
            await self._wait(_RESTART[state])

    async def _record_win(self) -> GameState:
        """The only way in which a score counts: the won page is showing when the server happens to look."""
        state = await self.state()
        if self._game and state is GameState.WON:
            await self._wait(_READ_SCORE)
            while self._game.is_counting_up:
                await self._wait(_READ_SCORE)
            self._is_recorded = True
            if self.team.record(self._game.score):
                self._notes.news(f"scored {self._game.score:,} on level {self.team.level}")
        return state

    async def _start(self, level: int, seconds: float) -> None:
        self.leave_level("a load or a restart came before the won page")
        await self._wait(seconds)
        self.team.level = level
        layout, now = self._levels[level - 1], self.team.clock.now()
        self._game = Game(layout, self._physics, self._chance, now, self._camera_chance)
        if self._has(Fault.ZOOMED_IN):
            self._game.camera.zoom = HALF_ZOOM

    async def _wait(self, seconds: float) -> None:
        await self.team.clock.sleep(max(0, seconds))
        if self._game:
            self._game.advance(self.team.clock.now())
            if self._has(Fault.STUCK_ZOOM):
                self._game.camera.zoom = HALF_ZOOM

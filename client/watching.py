"""Judges from screenshots when a shot has played out, which saves most of the server's fixed 15 s."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from client.events import Emit, Failed, Saw
from client.link import Link
from client.thinker import Thinker
from client.timing import LAST_MOMENT, RoundTime
from protocol import messages as m
from protocol.clock import Clock
from vision.glance import Glance, glance, is_still
from vision.sight import Sight, see
from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH, Picture
from world.constants import POINTS_PER_PIG
from world.scene import Bird, Page

# In seconds.
_POLL = 0.35
_FUSE = 3.0
_LONGEST_LOOK = 4.0
_WAIT_AT_OPENING = 2.0
_WAIT_FOR_VIEW = 6.0
_WAIT_FOR_REMEDY = 1.0
_WAIT_FOR_STILLNESS = 12.0
_WAIT_FOR_BIRD = 20.0
_WAIT_FOR_WON_PAGE = 35.0
_WAIT_FOR_COUNT = 4.0

_REMEDIES = {"zooming out": m.ZoomOut(), "clicking": m.ClickCentre()}
_EMPTY_SAFE_SHOT = m.Shoot(m.Drag(0, m.REGION_TOP, 0, 0), safe=True)

Reading = TypeVar("Reading", Glance, Sight)


@dataclass(frozen=True, slots=True)
class Rest:
    """How things stand once there is nothing more to wait for."""

    state: m.GameState
    sight: Sight
    running_score: int | None
    """When things first came to rest: before the game adds its bonus for unused birds."""
    is_ready: bool
    """Whether a bird on the sling and a pig were both seen."""
    problem: str | None
    """What is wrong with the view."""
    final_score: int | None
    """On the won page, if there was time to see the number stop."""


@dataclass
class _Vigil:
    """What has been seen since a shot, or since a level opened."""

    start: float
    fired: Bird | None
    score_before: int | None
    last_motion: float
    state: m.GameState = m.GameState.PLAYING
    look: Glance | None = None
    running_score: int | None = None
    is_still: bool = False
    has_rested: bool = False

    def note(self, look: Glance, now: float) -> None:
        still = self.is_still = self.look is not None and is_still(self.look, look)
        if look.page is Page.PLAYING and look.score is not None and (look.pigs or not self.has_rested):
            self.running_score, self.has_rested = look.score, still and not (look.pigs or look.problem)
        self.look, self.last_motion = look, self.last_motion if still else now

    @property
    def is_playing(self) -> bool:
        return self.state in (m.GameState.PLAYING, m.GameState.LOADING)

    @property
    def problem(self) -> str | None:
        if self.state is not m.GameState.PLAYING or self.look is None:
            return None
        return "the picture shows no level" if self.look.page is Page.OTHER else self.look.problem

    @property
    def is_ready(self) -> bool:
        return self.is_playing and bool(
            self.look and self.look.loaded and self.look.pigs and not self.problem
        )

    @property
    def may_have_won(self) -> bool:
        if self.fired is None or self.look is None or (self.look.pigs and not self.problem):
            return False
        score, before = self.look.score, self.score_before
        return score is None or before is None or score - before >= POINTS_PER_PIG

    def is_settled(self, now: float) -> bool:
        # A black bird lies still while its fuse burns.
        return self.is_still and (self.fired is not Bird.BLACK or now - self.last_motion > _FUSE)

    def is_over(self, now: float) -> bool:
        waited = now - self.start
        if self.state is m.GameState.LOADING or self.may_have_won:
            return waited > _WAIT_FOR_WON_PAGE
        if self.fired is None:
            return (self.is_ready and self.is_settled(now)) or waited > _WAIT_AT_OPENING
        if self.look and self.look.loaded:
            return self.is_settled(now) or waited > _WAIT_FOR_STILLNESS
        return waited > _WAIT_FOR_BIRD


class Watcher:
    def __init__(
        self, link: Link, clock: Clock, time: RoundTime, emit: Emit, on_cleared: Callable[[], None]
    ) -> None:
        self._on_cleared = on_cleared
        self._link, self._clock, self._time, self._emit = link, clock, time, emit
        self._eyes = Thinker("vision", _LONGEST_LOOK, clock, emit)
        self._vigil = _Vigil(0, None, None, 0)

    def close(self) -> None:
        self._eyes.close()

    @property
    def saw_no_pig_left(self) -> bool:
        """In the last picture, after a shot that killed one."""
        return self._vigil.may_have_won and not self._vigil.problem

    async def wait_for_rest(self, fired: Bird | None = None, score_before: int | None = None) -> Rest:
        """Returns when the level has ended, the next bird can be fired, or patience has run out."""
        vigil = self._vigil = _Vigil(self._clock.now(), fired, score_before, self._clock.now())
        picture = await self._watch(vigil, _WAIT_FOR_VIEW if fired else _WAIT_AT_OPENING)
        for remedy, request in _REMEDIES.items():
            if vigil.problem:
                self._emit(Failed(f"{remedy}: {vigil.problem}"))
                await self._link.ask(request)
                picture = await self._watch(vigil, _WAIT_FOR_REMEDY)
        if vigil.problem and vigil.may_have_won:
            picture = await self._watch(vigil, _WAIT_FOR_WON_PAGE)
        is_counted = vigil.state is m.GameState.WON and self._time.left > _WAIT_FOR_COUNT
        if is_counted:
            picture = await self._final_count(picture)
        sight = await self._read(see, picture, Sight(Page.OTHER))
        self._emit(Saw(picture, sight))
        final_score = sight.score if is_counted else None
        return Rest(vigil.state, sight, vigil.running_score, vigil.is_ready, vigil.problem, final_score)

    async def _watch(self, vigil: _Vigil, wait_for_view: float) -> Picture:
        start = self._clock.now()
        while True:
            vigil.state = await self._link.ask(m.State())
            picture = await self._screenshot()
            # To leave on one garbled byte could cost a win.
            if not vigil.is_playing and await self._link.ask(m.State()) is vigil.state:
                return picture
            vigil.state = vigil.state if vigil.is_playing else m.GameState.PLAYING
            was_cleared = self.saw_no_pig_left
            vigil.note(await self._read(glance, picture, Glance(Page.OTHER)), self._clock.now())
            if self.saw_no_pig_left and not was_cleared:
                self._on_cleared()
            now = self._clock.now()
            if vigil.is_over(now) or (vigil.problem and now - start > wait_for_view):
                return picture
            if vigil.fired and abs(self._time.left) < LAST_MOMENT:
                # The server sees a safe shot through, past time-up, and then records a win.
                await self._link.ask(_EMPTY_SAFE_SHOT)
            await self._clock.sleep(_POLL)

    async def _final_count(self, picture: Picture) -> Picture:
        """The won page's number climbs. The server would wait for it too, so this costs little."""
        deadline, score = self._clock.now() + _WAIT_FOR_COUNT, None
        while self._clock.now() < deadline:
            before, score = score, (await self._read(glance, picture, Glance(Page.OTHER))).score
            if score == before:
                break
            await self._clock.sleep(_POLL / 2)
            picture = await self._screenshot()
        return picture

    async def _screenshot(self) -> Picture:
        frame = await self._link.ask(m.Screenshot())
        return np.frombuffer(frame.rgb, np.uint8).reshape(frame.height, frame.width, 3)

    async def _read(
        self, reader: Callable[[Picture], Reading], picture: Picture, nothing: Reading
    ) -> Reading:
        if picture.shape[:2] != (SCREEN_HEIGHT, SCREEN_WIDTH):
            size = f"{picture.shape[1]} x {picture.shape[0]}"
            reason = f"the screenshot is {size}; the game must be {SCREEN_WIDTH} x {SCREEN_HEIGHT}"
            self._emit(Failed(reason, is_alarm=True))
            return nothing
        return await self._eyes.ask("read a picture", lambda: reader(picture), _LONGEST_LOOK) or nothing

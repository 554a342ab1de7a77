"""Judges from screenshots when a shot has played out, which saves most of the server's fixed 15 s."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from client.events import Emit, Failed, Saw
from protocol import messages as m
from protocol.clock import Clock
from protocol.connection import Connection
from vision.glance import Glance, glance, is_still
from vision.sight import Sight, see
from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH, Picture
from world.scene import Bird, Page

# In seconds.
_POLL = 0.35
_FUSE = 3.0
_WAIT_FOR_VIEW = 6.0
_WAIT_FOR_STILLNESS = 12.0
_WAIT_FOR_BIRD = 20.0
_WAIT_FOR_WON_PAGE = 35.0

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


class Watcher:
    def __init__(self, connection: Connection, clock: Clock, emit: Emit) -> None:
        self._connection, self._clock, self._emit = connection, clock, emit

    async def wait_for_rest(self, fired: Bird | None = None) -> Rest:
        """Returns when the level has ended, the next bird can be fired, or patience has run out."""
        # A black bird lies still while its fuse burns.
        rest = await self._watch(_FUSE if fired is Bird.BLACK else 0, _WAIT_FOR_VIEW)
        if rest.state is m.GameState.PLAYING and rest.sight.problem:
            self._emit(Failed(f"zooming out: {rest.sight.problem}"))
            await self._connection.ask(m.ZoomOut())
            return await self._watch(0, _WAIT_FOR_WON_PAGE)
        return rest

    async def _watch(self, quiet_seconds: float, wait_for_view: float) -> Rest:
        start = last_motion = self._clock.now()
        previous: Glance | None = None
        running_score, has_rested = None, False
        while True:
            state = await self._connection.ask(m.State())
            picture = await self._screenshot()
            if state not in (m.GameState.PLAYING, m.GameState.LOADING):
                is_ready = False
                break
            look = await self._read(glance, picture, Glance(Page.OTHER))
            still = previous is not None and is_still(previous, look)
            if look.page is Page.PLAYING and look.score is not None and (look.pigs or not has_rested):
                running_score, has_rested = look.score, still and not (look.pigs or look.problem)
            is_ready = look.loaded and look.pigs > 0 and not look.problem
            now = self._clock.now()
            last_motion = last_motion if still else now
            patience = wait_for_view if look.problem else _patience(look) + quiet_seconds
            if (is_ready and now - last_motion > quiet_seconds) or now - start > patience:
                break
            previous = look
            await self._clock.sleep(_POLL)
        sight = await self._read(see, picture, Sight(Page.OTHER))
        self._emit(Saw(picture, sight))
        return Rest(state, sight, running_score, is_ready)

    async def _screenshot(self) -> Picture:
        frame = await self._connection.ask(m.Screenshot())
        return np.frombuffer(frame.rgb, np.uint8).reshape(frame.height, frame.width, 3)

    async def _read(
        self, reader: Callable[[Picture], Reading], picture: Picture, nothing: Reading
    ) -> Reading:
        if picture.shape[:2] != (SCREEN_HEIGHT, SCREEN_WIDTH):
            size = f"{picture.shape[1]} x {picture.shape[0]}"
            self._emit(Failed(f"the screenshot is {size}; the game must be {SCREEN_WIDTH} x {SCREEN_HEIGHT}"))
            return nothing
        try:
            with self._clock.computing():
                return await asyncio.to_thread(reader, picture)
        except Exception as error:  # leaving the server would wipe our scores
            self._emit(Failed(f"vision failed: {error!r}", error))
            return nothing


def _patience(look: Glance) -> float:
    if not look.pigs:
        return _WAIT_FOR_WON_PAGE
    return _WAIT_FOR_STILLNESS if look.loaded else _WAIT_FOR_BIRD

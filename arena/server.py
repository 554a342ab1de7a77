"""Serves levels over the official protocol, with the official server's quirks."""

import asyncio
import contextlib
import math
import random
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import Any

from arena.faults import Faults, TimedFault
from arena.framing import kind_of, read_request
from arena.level_files import Level
from arena.notes import Notebook, NoteListener
from arena.round_state import RoundState, Rules, Team
from arena.variation import hidden_layout, hidden_physics
from arena.window import Window
from protocol import messages as m
from protocol.clock import Clock, SkippingClock
from protocol.replies import TIME_UP, encode_reply
from protocol.streams import arrived
from world.constants import Physics
from world.errors import InputError

# In seconds.
ADMISSION = 1.75
"""From Start to the first reply."""
_STRAY_BYTE = 3.0
_LINGER = 180.0
"""From time-up until the connection is closed."""
_START_POLL = 0.05


class Arena:
    def __init__(
        self,
        levels: Sequence[Level],
        rules: Rules = Rules(),  # noqa: B008
        seed: int | None = None,
        *,
        variation: float = 1.0,
        around: Physics | None = None,
        still_camera: bool = False,
        faults: Sequence[TimedFault] = (),
        new_clock: Callable[[], Clock] = SkippingClock,
        on_note: NoteListener = lambda note: None,
    ) -> None:
        self._state = RoundState(rules, len(levels), new_clock)
        self._new_clock, self._on_note = new_clock, on_note
        self._still_camera, self._faults = still_camera, faults
        chance = random.Random(None if seed is None else f"arena {seed}")
        self._luck = chance.random()  # first, so that it does not change with the number of constants
        self._physics = hidden_physics(chance, variation, around)
        self._levels = [hidden_layout(level.scene, chance, variation) for level in levels]
        self._error_byte = b"\0"
        self._talks: set[asyncio.Task[None]] = set()

    @property
    def teams(self) -> dict[int, Team]:
        """Those that have joined since the server was last empty."""
        return self._state.teams

    @contextlib.asynccontextmanager
    async def serving(self, host: str = "127.0.0.1", port: int = m.PORT) -> AsyncIterator[int]:
        """Gives the port, which the system chooses if it is 0."""
        try:
            server = await asyncio.start_server(self._accept, host, port)
        except (OSError, UnicodeError) as error:
            raise InputError(f"cannot listen on {host}:{port}: {error}") from error
        with contextlib.closing(server):
            try:
                yield server.sockets[0].getsockname()[1]
            finally:
                for talk in self._talks:
                    talk.cancel()
                await asyncio.gather(*self._talks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        talk = asyncio.create_task(self._talk(reader, writer))
        self._talks.add(talk)
        talk.add_done_callback(self._talks.discard)
        talk.add_done_callback(lambda _: writer.transport.abort())

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        notes = Notebook(self._on_note)
        with contextlib.suppress(asyncio.IncompleteReadError, OSError):  # the client has gone
            notes.team = await self._await_configure(reader, writer, notes)
            if self._state.is_full:
                notes.mistake("all places are taken, so this connection gets no answer")
                while not reader.at_eof():
                    await reader.read(1 << 16)
                return
            with self._window_for(notes.team, notes) as window:
                writer.write(encode_reply(m.Configure(notes.team), self._state.announcement))
                await self._play(window, reader, writer, notes)

    async def _await_configure(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, notes: Notebook
    ) -> int:
        while message_id := await reader.read(1):
            if not isinstance(kind_of(message_id), m.Configure):
                notes.mistake("nothing is answered before configure")
                await self._new_clock().sleep(_STRAY_BYTE)
            elif isinstance(request := await read_request(message_id, reader, notes), m.Configure):
                return request.team
            else:
                writer.write(TIME_UP)
                await writer.drain()
        notes.mistake("a connection closed unused; on the official server it would keep one of the places")
        raise ConnectionResetError

    @contextlib.contextmanager
    def _window_for(self, number: int, notes: Notebook) -> Iterator[Window]:
        team = self._state.join(number)
        chance = random.Random(self._luck + team.shots)
        # The camera has luck of its own, so that holding it still changes nothing else.
        camera_chance = None if self._still_camera else random.Random(f"camera {self._luck + team.shots}")
        window = Window(team, self._levels, self._physics, chance, notes, Faults(self._faults), camera_chance)
        notes.news("joined")
        team.connections += 1
        if team.connections > 1:
            notes.mistake("two connections have this team's number, and share its scores, level and clock")
        try:
            yield window
        finally:
            window.leave_level("the connection closed" if team.seconds_left > 0 else "time was up")
            team.connections -= 1
            self._state.leave()
            notes.news(f"left with {sum(team.scores):,} points")
            if not self.teams and team.seconds_left > 0 and any(team.scores):
                notes.mistake("the last team left before time-up, which wipes all scores")

    async def _play(
        self, window: Window, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, notes: Notebook
    ) -> None:
        team = window.team
        message_id = b""
        while team.started is None:
            message_id = message_id or await arrived(reader, 1)
            if reader.at_eof():
                return
            await asyncio.sleep(_START_POLL)
        async with _until_dropped(team):
            message_id = message_id or await reader.readexactly(1)
        await team.clock.sleep(ADMISSION)
        while True:
            if team.seconds_left <= 0:
                # From now on each byte of a body counts as a request of its own.
                reply = self._error_byte if isinstance(kind_of(message_id), m.Unknown) else TIME_UP
            elif request := await read_request(message_id, reader, notes):
                reply = await self._reply(window, request, notes)
            else:
                reply = TIME_UP if isinstance(kind_of(message_id), m.Configure) else self._error_byte
            team.last_answered = team.seconds_played
            writer.write(reply)
            await asyncio.sleep(0)  # a flood must not starve the other teams
            async with _until_dropped(team):
                await writer.drain()
                message_id = await reader.readexactly(1)

    async def _reply(self, window: Window, request: m.Request[Any], notes: Notebook) -> bytes:
        match request:
            case m.Shoot(m.PolarDrag(x, y, length, centidegrees, tap_ms, release_ms), safe=False):
                notes.mistake("the fast polar shot is broken: r and theta are taken as dx and dy")
                drag = m.Drag(x, y, length, centidegrees, tap_ms, release_ms)
                return await self._reply(window, m.Shoot(drag), notes)
            case m.Shoot(shot, safe):
                if await window.shoot([m.as_drag(shot)], safe):
                    self._error_byte = b"\1"  # the official handler overwrites that constant
                return self._error_byte
            case m.ShootSequence(safe=False):
                notes.mistake("the fast sequence is broken: it closes the connection")
                raise ConnectionAbortedError
            case m.ShootSequence(shots):
                return encode_reply(request, await _shoot_sequence(window, shots))
            case m.Unknown():
                notes.mistake("an unknown message id gets the error byte")
                return self._error_byte
        return encode_reply(request, await self._answer(window, request))

    async def _answer(self, window: Window, request: m.Request[Any]) -> object:
        match request:
            case m.Configure():
                return self._state.announcement
            case m.Screenshot():
                return await window.screenshot()
            case m.State():
                return await window.state()
            case m.CurrentLevel():
                return window.team.level
            case m.MyScores():
                return window.team.scores
            case m.BestScores():
                return self._state.best_scores(window.team)
            case m.ZoomOut() | m.ZoomIn():
                await window.zoom(inwards=isinstance(request, m.ZoomIn))
            case m.ClickCentre():
                await window.click()
            case m.LoadLevel(level):
                await window.load(level)
            case m.Restart():
                await window.restart()
        return True


def _until_dropped(team: Team) -> asyncio.Timeout:
    return asyncio.timeout(team.seconds_left + _LINGER if math.isfinite(team.seconds_left) else None)


async def _shoot_sequence(window: Window, shots: Sequence[m.Shoot]) -> tuple[bool, ...]:
    drags = [m.as_drag(shoot.shot) for shoot in shots]
    was_playing = await window.shoot(drags, safe=True)
    fired = [was_playing and drag.is_allowed for drag in drags]
    # The official server takes one or two mouse events for a single shot, which it always acknowledges.
    if sum(1 + (drag.tap_ms > 0) for drag, is_fired in zip(drags, fired, strict=True) if is_fired) in (1, 2):
        fired[0] = True
    return tuple(fired)

"""Serves levels over the official protocol."""

import asyncio
import contextlib
import random
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from arena.level_files import Level
from arena.seat import Seat
from protocol import messages as m
from protocol.clock import Clock, SkippingClock
from protocol.replies import TIME_UP, encode_reply
from protocol.requests import decode_request, request_size
from world.errors import InputError
from world.tuning import shipped_physics, varied

_QUALIFYING_ROUND = 1


class Arena:
    """A team's time starts when it configures. All is reset when the last one drops, as it is officially."""

    def __init__(
        self,
        levels: Sequence[Level],
        minutes: int | None = 30,
        seed: int | None = None,
        new_clock: Callable[[], Clock] = SkippingClock,
    ) -> None:
        if not 1 <= len(levels) <= m.MAX_LEVELS:
            raise InputError(f"a round has 1 to {m.MAX_LEVELS} levels, not {len(levels)}")
        if minutes is not None and not 1 <= minutes <= m.MAX_MINUTES:
            raise InputError(f"a round lasts 1 to {m.MAX_MINUTES} minutes, not {minutes}")
        self._levels, self._new_clock = levels, new_clock
        self._match = m.Match(_QUALIFYING_ROUND, minutes, len(levels))
        self._chance = random.Random(None if seed is None else f"arena {seed}")
        self._physics = varied(shipped_physics(), self._chance)
        self._seats: dict[int, Seat] = {}
        self._connections: dict[asyncio.StreamWriter, asyncio.Task[Any] | None] = {}

    def scores(self, team: int) -> tuple[int, ...]:
        return tuple(self._seats[team].scores)

    @contextlib.asynccontextmanager
    async def serving(self, host: str = "127.0.0.1", port: int = m.PORT) -> AsyncIterator[int]:
        """Gives the port, which the system chooses if it is 0."""
        try:
            server = await asyncio.start_server(self._talk, host, port)
        except (OSError, UnicodeError) as error:
            raise InputError(f"cannot listen on {host}:{port}: {error}") from error
        async with server:
            try:
                yield server.sockets[0].getsockname()[1]
            finally:
                talks = [talk for talk in self._connections.values() if talk]
                for writer in self._connections:
                    writer.transport.abort()
                await asyncio.gather(*talks)

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections[writer] = asyncio.current_task()
        seat = None
        try:
            while True:
                request = await _read_request(reader)
                if seat is None and isinstance(request, m.Configure):
                    seat = self._seat_of(request.team)
                if seat is not None:
                    writer.write(await self._reply(seat, request))
                    await writer.drain()
        except (asyncio.IncompleteReadError, OSError):
            pass  # the client has gone
        finally:
            writer.close()
            del self._connections[writer]
            if seat:
                seat.leave_level()
            if not self._connections:
                self._seats.clear()

    def _seat_of(self, team: int) -> Seat:
        if team not in self._seats:
            self._seats[team] = Seat(self._levels, self._physics, self._chance, self._new_clock())
        return self._seats[team]

    async def _reply(self, seat: Seat, request: m.Request[Any]) -> bytes:
        if self._match.minutes and seat.seconds_played >= 60 * self._match.minutes:
            return TIME_UP
        return encode_reply(request, await self._answer(seat, request))

    async def _answer(self, seat: Seat, request: m.Request[Any]) -> object:
        match request:
            case m.Configure():
                return self._match
            case m.Screenshot():
                return await seat.screenshot()
            case m.State():
                return await seat.state()
            case m.CurrentLevel():
                return seat.level
            case m.MyScores():
                return seat.scores
            case m.BestScores():
                return [0] * m.MAX_LEVELS  # a qualifying round hides the other teams' scores
            case m.Shoot(shot, safe):
                return await seat.shoot([m.as_drag(shot)], safe)
            case m.ShootSequence(shots, safe):
                drags = [m.as_drag(shoot.shot) for shoot in shots]
                was_playing = await seat.shoot(drags, safe)
                return [was_playing and drag.is_allowed for drag in drags]
            case m.ZoomOut() | m.ZoomIn():
                await seat.zoom()
            case m.ClickCentre():
                await seat.click()
            case m.LoadLevel(level):
                await seat.load(level)
            case m.Restart():
                await seat.restart()
            case _:
                return False
        return True


async def _read_request(reader: asyncio.StreamReader) -> m.Request[Any]:
    data = b""
    while missing := request_size(data) - len(data):
        data += await reader.readexactly(missing)
    return decode_request(data)

"""A client's one connection to a server."""

import asyncio
import contextlib
import math
from typing import Any, Self

from protocol import messages as m
from protocol.clock import Clock
from protocol.errors import BadReply, BadRequest, PeerGone, ShortReply, Stalled, TimeUp
from protocol.replies import FULL_SCORE_LIST, TIME_UP, decode_reply, reply_size
from protocol.requests import encode_request
from protocol.streams import arrived

_READ_SIZE = 1 << 21
_QUIET = 0.25
"""Seconds of silence that end a stream of bytes that nobody asked for."""
_MOST_BABBLE = 1 << 26


class Connection:
    """Asks one thing at a time. It never closes itself, as that can wipe our scores."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, clock: Clock) -> None:
        self._reader, self._writer, self._clock = reader, writer, clock
        self._one_at_a_time = asyncio.Lock()
        self._levels = 0
        self._time_is_up = False
        self.admitted_at: float | None = None
        """When the first byte came, whole reply or not, since Configure was answered."""

    @classmethod
    async def open(cls, host: str = "127.0.0.1", port: int = m.PORT, clock: Clock | None = None) -> Self:
        """Never call this just to probe: even an unused connection takes one of the server's four places."""
        try:
            # asyncio sets TCP_NODELAY itself.
            return cls(*await asyncio.open_connection(host, port, limit=_READ_SIZE), clock or Clock())
        except (OSError, UnicodeError) as error:
            raise PeerGone(f"no server answers at {host}:{port}: {error}") from error

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._writer.transport.abort()

    async def ask(self, request: m.Request[m.Reply], patience: float = math.inf) -> m.Reply:
        """After Stalled, BadReply or a cancellation, `resynchronise` before asking again."""
        self._check(request)
        async with self._one_at_a_time:
            if self._time_is_up:
                raise TimeUp("time is up")  # what follows the first ff is out of step
            with contextlib.suppress(OSError):
                await arrived(self._reader, _READ_SIZE)  # nothing that came before the request answers it
            received = bytearray()
            self._writer.write(encode_request(request))
            while len(received) < reply_size(request, received, self._levels):
                await self._receive_more(request, received, patience)
            if isinstance(request, m.BestScores | m.MyScores) and 1 < len(received) < FULL_SCORE_LIST:
                await self._skip_rest_of_list(request, received, patience)
            self._time_is_up = received.startswith(TIME_UP) and not isinstance(request, m.Configure)
            reply = decode_reply(request, received, self._levels)
        if isinstance(reply, m.RoundInfo):
            self._levels = reply.levels
        return reply

    async def resynchronise(self, patience: float) -> None:
        """Discards all that is under way, until a harmless question gets just its one byte.

        That byte also tells whether an earlier ff really meant time-up.
        """
        probe = m.CurrentLevel()
        async with self._one_at_a_time:
            answer = bytearray()
            await self._receive_until_quiet(probe, answer)
            answer.clear()
            self._writer.write(encode_request(probe))
            await self._receive_more(probe, answer, patience)
            await self._receive_until_quiet(probe, answer)
            self._time_is_up = answer == TIME_UP
        if self._time_is_up:
            raise TimeUp("time is up")
        if len(answer) > 1:
            raise BadReply("replies to earlier requests are still coming in")

    def _check(self, request: m.Request[Any]) -> None:
        match request:
            case m.Configure():
                pass
            case _ if not self._levels:
                raise BadRequest("the server answers nothing before Configure")
            case m.Shoot(m.PolarDrag(), safe=False) | m.ShootSequence(safe=False):
                raise BadRequest("the server's fast polar shot and fast sequence are broken")
            case m.ShootSequence(shots=()):
                raise BadRequest("an empty sequence gets no reply")
            case m.Shoot() | m.ShootSequence():
                for shoot in request.shots if isinstance(request, m.ShootSequence) else [request]:
                    if shoot.shot.release_ms or not m.as_drag(shoot.shot).is_allowed:
                        raise BadRequest(
                            f"the server would acknowledge {shoot.shot} but not fire it as meant"
                        )

    async def _skip_rest_of_list(self, request: m.Request[Any], received: bytearray, patience: float) -> None:
        """A short list looks like the start of a full one, so mark its end with a reply that is never 0.

        Every score starts with a 0 byte.
        """
        self._writer.write(encode_request(m.CurrentLevel()))
        length = len(received)
        await self._receive_more(request, received, patience)
        while received[length] == 0 and len(received) <= FULL_SCORE_LIST:
            await self._receive_more(request, received, patience)
        del received[-1]

    async def _receive_until_quiet(self, request: m.Request[Any], received: bytearray) -> None:
        with contextlib.suppress(Stalled):
            while len(received) < _MOST_BABBLE:
                await self._receive_more(request, received, _QUIET)
            raise BadReply("the server does not stop sending")

    async def _receive_more(self, request: m.Request[Any], received: bytearray, patience: float) -> None:
        try:
            reading = self._read()
            data = await (reading if patience == math.inf else self._clock.wait_for(reading, patience))
        except TimeoutError:
            raise Stalled(f"no reply to {request} for {patience:.0f} s") from None
        if not data and received:
            raise ShortReply(f"the connection ended {len(received)} bytes into the reply to {request}")
        if not data:
            raise PeerGone(f"the server closed the connection instead of answering {request}")
        if self._levels and self.admitted_at is None:
            self.admitted_at = self._clock.now()
        received += data

    async def _read(self) -> bytes:
        with contextlib.suppress(OSError):
            return await self._reader.read(_READ_SIZE)
        return b""

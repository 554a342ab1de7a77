"""A client's one connection to a server."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from typing import Any, Self

from protocol import messages as m
from protocol.errors import BadRequest, PeerGone, ShortReply, TimeUp
from protocol.replies import FULL_SCORE_LIST, decode_reply, reply_size
from protocol.requests import encode_request

STALL_SECONDS = 20.0
"""Longer than any healthy reply takes, a safe shot's included."""

_READ_SIZE = 1 << 21

StallListener = Callable[[m.Request[Any], float], None]


class Connection:
    """Asks one thing at a time, and waits for the answer however long it takes.

    A stall is only reported: the server wipes all scores when its last agent drops.
    """

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._one_at_a_time = asyncio.Lock()
        self._levels = 0
        self._time_is_up = False
        self.stall_seconds = STALL_SECONDS
        self.on_stall: StallListener = lambda request, seconds: None

    @classmethod
    async def open(cls, host: str = "127.0.0.1", port: int = m.PORT) -> Self:
        """Never call this just to probe: even an unused connection takes one of the server's four places."""
        try:
            # asyncio sets TCP_NODELAY itself.
            return cls(*await asyncio.open_connection(host, port, limit=_READ_SIZE))
        except (OSError, UnicodeError) as error:
            raise PeerGone(f"no server answers at {host}:{port}: {error}") from error

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._writer.close()
        with contextlib.suppress(OSError):
            await self._writer.wait_closed()

    async def ask(self, request: m.Request[m.Reply]) -> m.Reply:
        self._check(request)
        async with self._one_at_a_time:
            if self._time_is_up:
                raise TimeUp("time is up")  # what follows the first ff is out of step
            received = bytearray()
            with self._reporting_stalls(request):
                self._writer.write(encode_request(request))
                while len(received) < reply_size(request, received, self._levels):
                    await self._receive_more(request, received)
                if isinstance(request, m.BestScores | m.MyScores) and 1 < len(received) < FULL_SCORE_LIST:
                    await self._skip_rest_of_list(request, received)
            try:
                reply = decode_reply(request, received, self._levels)
            except TimeUp:
                self._time_is_up = True
                raise
        if isinstance(reply, m.Match):
            self._levels = reply.levels
        return reply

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

    async def _skip_rest_of_list(self, request: m.Request[Any], received: bytearray) -> None:
        """A short list looks like the start of a full one, so mark its end with a reply that is never 0.

        Every score starts with a 0 byte.
        """
        self._writer.write(encode_request(m.CurrentLevel()))
        length = len(received)
        await self._receive_more(request, received)
        while received[length] == 0 and len(received) <= FULL_SCORE_LIST:
            await self._receive_more(request, received)
        del received[-1]

    async def _receive_more(self, request: m.Request[Any], received: bytearray) -> None:
        data = b""
        with contextlib.suppress(OSError):
            data = await self._reader.read(_READ_SIZE)
        if not data and received:
            raise ShortReply(f"the connection ended {len(received)} bytes into the reply to {request}")
        if not data:
            raise PeerGone(f"the server closed the connection instead of answering {request}")
        received += data

    @contextlib.contextmanager
    def _reporting_stalls(self, request: m.Request[Any]) -> Iterator[None]:
        async def report() -> None:
            waited = 0.0
            while True:
                await asyncio.sleep(self.stall_seconds)
                waited += self.stall_seconds
                self.on_stall(request, waited)

        reporter = asyncio.create_task(report())
        try:
            yield
        finally:
            reporter.cancel()

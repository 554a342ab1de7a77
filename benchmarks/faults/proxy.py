"""A go-between that spoils a seeded few of the exchanges between a client and the arena."""

import asyncio
import contextlib
import math
import random
from collections import Counter

import numpy as np

from arena.art import palette
from protocol import messages as m
from protocol.connection import Connection
from protocol.replies import reply_size
from protocol.requests import decode_request, request_size

_PICTURE_HEAD = 8

# Each fault, with the requests that it can befall.
FAULTS = {
    "fragments": m.Request,
    "stall": m.Request,
    "nonsense": m.Request,
    "false time-up": m.Request,
    "stray bytes": m.Request,
    "lost reply": m.Request,
    "cut reply": m.Screenshot,
    "blank picture": m.Screenshot,
    "drop": m.Request,
    "swallowed shot": m.Shoot,
    "swallowed load": m.LoadLevel,
    "zoom": m.Screenshot,
    "pan": m.Screenshot,
    "cover": m.Screenshot,
    "flicker": m.Screenshot,
    "no pig": m.Screenshot,
}
# What ends each fault of the view, beside a load.
_REMEDIES = {"pan": m.ZoomOut, "cover": m.ClickCentre, "flicker": m.LoadLevel, "no pig": m.LoadLevel}
# Those that can keep the score out of sight for seconds.
_HIDING = ("stall", "lost reply", "cut reply", "drop", "zoom", "pan", "cover")


class Proxy:
    def __init__(self, arena_port, clock, schedule, seed=0, longest_stall=60):
        """`schedule` lists (seconds, fault): each befalls the first fitting request from then on."""
        self.happened = Counter()
        self.absences = []
        self.last_hidden = -math.inf
        self._arena_port, self._clock, self._longest_stall = arena_port, clock, longest_stall
        self._schedule = sorted((clock.now() + seconds, fault) for seconds, fault in schedule)
        self._chance = random.Random(seed)
        self._view = None
        self._levels = 0
        self._talks = []
        self._back_at = 0

    @contextlib.asynccontextmanager
    async def serving(self):
        def accept(reader, writer):
            self._talks.append(asyncio.create_task(self._talk(reader, writer)))

        with contextlib.closing(await asyncio.start_server(accept, "127.0.0.1", 0)) as server:
            try:
                yield server.sockets[0].getsockname()[1]
            finally:
                for talk in self._talks:
                    talk.cancel()
                for ending in await asyncio.gather(*self._talks, return_exceptions=True):
                    if isinstance(ending, Exception):
                        raise ending

    async def _talk(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(asyncio.IncompleteReadError, OSError):
            if self._clock.now() < self._back_at:
                return
            upstream = await asyncio.open_connection("127.0.0.1", self._arena_port, limit=1 << 21)
            with contextlib.closing(upstream[1]):
                while True:
                    data = b""
                    while missing := request_size(data) - len(data):
                        data += await reader.readexactly(missing)
                    await self._exchange(data, upstream, writer)

    async def _exchange(self, data, upstream, writer):
        request = decode_request(data)
        fault = self._fault_for(request)
        if fault == "drop":
            self._back_at = self._clock.now() + self._chance.uniform(1, self._longest_stall / 2)
            self.absences.append((self._clock.now(), self._back_at))
            raise ConnectionResetError
        if fault == "zoom":
            await self._forward(b"\x23", upstream)
        if fault in _REMEDIES:
            self._view = fault
        elif self._view and isinstance(request, m.LoadLevel | _REMEDIES[self._view]):
            self._view = None
        is_swallowed = fault in ("swallowed shot", "swallowed load")
        reply = b"\1" if is_swallowed else await self._forward(data, upstream)
        if self._view and len(reply) > 1000:
            reply = reply[:_PICTURE_HEAD] + self._spoil_view(reply[_PICTURE_HEAD:]).tobytes()
        await self._deliver(reply, fault, writer)

    def _fault_for(self, request):
        for due in self._schedule:
            if due[0] <= self._clock.now() and isinstance(request, FAULTS[due[1]]):
                self._schedule.remove(due)
                self.happened[due[1]] += 1
                self.last_hidden = self._clock.now() if due[1] in _HIDING else self.last_hidden
                return due[1]
        return None

    async def _forward(self, data, upstream):
        (reader, writer), request, reply = upstream, decode_request(data), b""
        writer.write(data)
        while len(reply) < reply_size(request, reply, self._levels):
            reply += await reader.read(1 << 21) or await reader.readexactly(1)
        if isinstance(request, m.Configure) and len(reply) == 3:
            self._levels = reply[2]
        return reply

    async def _deliver(self, reply, fault, writer):
        chance = self._chance
        match fault:
            case "fragments":
                cuts = sorted(chance.randrange(min(len(reply), 90)) for _ in range(5))
                for start, end in zip([0, *cuts], cuts, strict=False):
                    writer.write(reply[start:end])
                    await self._clock.sleep(0.05)
                reply = reply[cuts[-1] :]
            case "stall":
                end = self._clock.now() + chance.randint(3, self._longest_stall)
                self.absences.append((self._clock.now(), end))
                while self._clock.now() < end:
                    await self._clock.sleep(1)
                    await asyncio.sleep(0.001)  # lets the client lose patience
            case "nonsense":
                reply = chance.randbytes(chance.choice((1, 2, 9, 100, len(reply))))
            case "false time-up":
                reply = b"\xff"
            case "stray bytes":
                reply += chance.randbytes(chance.randint(1, 30))
            case "lost reply":
                reply = b""
            case "blank picture":
                reply = bytes(_PICTURE_HEAD)
            case "cut reply":
                reply = reply[: chance.randrange(len(reply))]
        writer.write(reply)
        await writer.drain()

    def _spoil_view(self, rgb):
        picture = np.frombuffer(rgb, np.uint8).reshape(480, 840, 3).copy()
        match self._view:
            case "pan":
                picture[90:] = np.roll(picture[90:], -230, axis=1)
                picture[90:384, -230:] = palette.SKY
            case "cover":
                picture //= 3
                picture[120:360, 220:620] = 230
            case "flicker":
                x = self._chance.randrange(300, 700)
                picture[110:122, x : x + 12] = (40, 40, 40)
            case "no pig":
                picture[:384][
                    (picture[:384, :, 1] > 220) & (picture[:384, :, 2] < 90) & (picture[:384, :, 0] < 180)
                ] = palette.SKY
        return picture


@contextlib.asynccontextmanager
async def company(port):
    """A second team, whose presence keeps the server from wiping the scores."""
    async with await Connection.open(port=port) as other:
        await other.ask(m.Configure(2))
        yield

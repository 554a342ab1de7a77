import asyncio
import contextlib
import socket
import struct

import pytest

from protocol import messages as m
from protocol.connection import Connection
from protocol.errors import BadRequest, PeerGone, ShortReply, Stalled, TeamRefused, TimeUp

MATCH = bytes([3, 30, 2])


@contextlib.asynccontextmanager
async def scripted(*replies, configure=True):
    """A connection to a server that answers each request with the next reply, and then hangs up.

    A reply is bytes, or a list of fragments and events to wait for.
    """

    async def answer(reader, writer):
        for reply in [MATCH] * configure + list(replies):
            await reader.read(1024)
            for part in reply if isinstance(reply, list) else [reply]:
                if isinstance(part, asyncio.Event):
                    await part.wait()
                else:
                    writer.write(part)
                    for _ in range(5):
                        await asyncio.sleep(0)
        writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    async with server, await Connection.open(port=server.sockets[0].getsockname()[1]) as connection:
        if configure:
            await connection.ask(m.Configure(1))
        yield connection


async def test_a_screenshot_may_come_in_fragments():
    data = struct.pack(">ii", 2, 1) + b"abcdef"
    async with scripted([bytes([byte]) for byte in data]) as connection:
        assert await connection.ask(m.Screenshot()) == m.Frame(2, 1, b"abcdef")


SCORES = struct.pack(">2i", 31230, 7)


@pytest.mark.parametrize(
    "replies",
    [[SCORES + bytes(76)], [SCORES, b"\x01"], [SCORES, [bytes(70), bytes(6), b"\x01"]], [SCORES, b"\xff"]],
    ids=["full", "short", "full but cut where a short one ends", "short just before time-up"],
)
async def test_either_length_of_score_list_leaves_the_stream_in_step(replies):
    async with scripted(*replies, b"\x06") as connection:
        assert await connection.ask(m.BestScores()) == (31230, 7)
        assert await connection.ask(m.State()) == m.GameState.WON


async def test_time_up_is_final_whatever_follows_it():
    async with scripted([b"\xff", b"\x01" * 24]) as connection:
        for request in (m.Shoot(m.Drag(190, 330, -60, 40)), m.State()):
            with pytest.raises(TimeUp):
                await connection.ask(request)


async def test_a_refused_team():
    async with scripted(b"\xff", configure=False) as connection:
        with pytest.raises(TeamRefused, match="team 7"):
            await connection.ask(m.Configure(7))


@pytest.mark.parametrize(
    ("reply", "error"), [(b"", PeerGone), (struct.pack(">ii", 2, 1) + b"abc", ShortReply)]
)
async def test_a_dead_peer_and_a_short_reply_differ(reply, error):
    async with scripted(reply) as connection:
        with pytest.raises(error):
            await connection.ask(m.Screenshot())


async def test_no_server():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(PeerGone, match="no server answers"):
            await Connection.open(port=unused.getsockname()[1])


async def test_after_a_stall_the_late_reply_is_not_taken_for_the_next():
    noticed = asyncio.Event()
    async with scripted([noticed, b"\x05"], b"\x01", b"\x06") as connection:
        with pytest.raises(Stalled):
            await connection.ask(m.State(), patience=0.001)
        noticed.set()
        await connection.resynchronise(patience=30)
        assert await connection.ask(m.State()) == m.GameState.WON


@pytest.mark.parametrize(
    "request_",
    [
        m.Shoot(m.Drag(190, 330, -60, -231)),
        m.Shoot(m.Drag(190, 330, -60, 40, release_ms=5)),
        m.Shoot(m.PolarDrag(190, 330, 100, 3000)),
        m.ShootSequence((m.Shoot(m.Drag(190, 330, -60, 40)),), safe=False),
        m.ShootSequence((m.Shoot(m.Drag(601, 330, -60, 40)),)),
    ],
)
async def test_what_the_server_gets_wrong_is_never_sent(request_):
    async with scripted(b"\x05") as connection:
        with pytest.raises(BadRequest):
            await connection.ask(request_)
        assert await connection.ask(m.State()) == m.GameState.PLAYING

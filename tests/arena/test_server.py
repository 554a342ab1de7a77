import asyncio
import contextlib

import numpy as np
import pytest

from arena.server import Arena
from client.aiming import drag_for
from planner.plain import plain_shot
from protocol import messages as m
from protocol.clock import SkippingClock
from protocol.connection import Connection
from protocol.errors import TimeUp
from vision.sight import see

WIN = 5200 + 2 * 10000


@pytest.fixture
def clock():
    return SkippingClock()


@pytest.fixture
def hit(lone_pig):
    return drag_for(plain_shot(lone_pig.scene), lone_pig.scene)


@pytest.fixture
def arena(lone_pig, safe_pig, clock):
    return Arena([lone_pig, safe_pig], 5, 1, lambda: clock)


@pytest.fixture
async def port(arena):
    async with arena.serving(port=0) as port:
        yield port


@contextlib.asynccontextmanager
async def joined(port, team):
    async with await Connection.open(port=port) as connection:
        assert await connection.ask(m.Configure(team)) == m.Match(1, 5, 2)
        yield connection.ask


@pytest.fixture
async def ask(port):
    async with joined(port, 1) as ask:
        assert await ask(m.State()) is m.GameState.LEVEL_SELECTION
        await ask(m.LoadLevel(1))
        yield ask


async def look(ask):
    return see(np.frombuffer((await ask(m.Screenshot())).rgb, np.uint8).reshape(480, 840, 3))


@pytest.mark.parametrize("recording", [m.LoadLevel(2), m.Restart()])
async def test_a_win_counts_only_once_a_load_or_restart_finds_the_won_page(ask, clock, hit, recording):
    await ask(m.Shoot(hit))
    await clock.sleep(20)
    assert (await ask(m.State()), (await look(ask)).score) == (m.GameState.WON, WIN)
    assert await ask(m.MyScores()) == (0, 0)
    await ask(recording)
    assert await ask(m.MyScores()) == (WIN, 0)


async def test_loading_before_the_won_page_loses_the_win(ask, clock, hit):
    await ask(m.Shoot(hit))
    await clock.sleep(2)
    assert (await look(ask)).scene.pigs == ()
    await ask(m.LoadLevel(0))
    assert await ask(m.MyScores()) == (0, 0)


async def test_a_safe_shot_records_even_past_time_up(arena, ask, clock, hit):
    await clock.sleep(285)
    assert await ask(m.Shoot(hit, safe=True))
    with pytest.raises(TimeUp):
        await ask(m.MyScores())
    assert arena.scores(1) == (WIN, 0)


async def test_only_the_best_score_is_kept(ask, hit):
    miss = m.Shoot(m.PolarDrag(hit.x, hit.y, 100, 4500), safe=True)
    await ask(m.Shoot(hit, safe=True))
    await ask(m.Restart())
    assert await ask(m.ShootSequence((miss,))) == (True,)
    await ask(m.Shoot(hit, safe=True))
    assert ((await look(ask)).score, await ask(m.MyScores())) == (WIN - 10000, (WIN, 0))


async def test_a_level_is_lost_with_its_last_bird(ask, hit):
    await ask(m.LoadLevel(4))
    assert await ask(m.CurrentLevel()) == 2
    for state in (m.GameState.PLAYING, m.GameState.LOST):
        await ask(m.Shoot(hit, safe=True))
        assert await ask(m.State()) is state


async def test_a_drag_that_misses_the_sling_fires_nothing(ask, hit):
    assert await ask(m.Shoot(m.Drag(hit.x + 100, hit.y, hit.dx, hit.dy), safe=True))
    assert len((await look(ask)).scene.birds) == 3


@pytest.mark.parametrize(
    ("request_", "seconds"),
    [(m.LoadLevel(1), 5.7), (m.Restart(), 7.1), (m.ZoomOut(), 2.5), (m.ZoomIn(), 2.5), (m.ClickCentre(), 1)],
)
async def test_the_official_waits_are_charged(ask, clock, request_, seconds):
    start = clock.now()
    assert await ask(request_)
    assert clock.now() - start >= seconds


async def test_teams_keep_apart_and_half_a_request_disturbs_nobody(port, ask, hit):
    _, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(b"\x29\x00\x00")
    await ask(m.Shoot(hit, safe=True))
    writer.close()
    async with joined(port, 2) as other:
        assert (await other(m.MyScores()), await ask(m.MyScores())) == ((0, 0), (WIN, 0))

import asyncio
import contextlib
import random

import numpy as np
import pytest

from arena.match import Rules
from arena.server import Arena
from protocol import messages as m
from protocol.connection import Connection
from protocol.errors import TimeUp
from protocol.requests import encode_request
from tests.support import WIN
from vision.sight import see


@pytest.fixture
def notes():
    return []


@pytest.fixture
def arena(lone_pig, safe_pig, clock, notes):
    return Arena(
        [lone_pig, safe_pig], Rules(5), 1, variation=0, new_clock=lambda: clock, on_note=notes.append
    )


@pytest.fixture
async def port(arena):
    async with arena.serving(port=0) as port:
        yield port


@contextlib.asynccontextmanager
async def joined(port, team):
    async with await Connection.open(port=port) as connection:
        await connection.ask(m.Configure(team))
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
    await clock.sleep(25)
    assert (await ask(m.State()), (await look(ask)).score) == (m.GameState.WON, WIN)
    assert await ask(m.MyScores()) == (0, 0)
    await ask(recording)
    assert await ask(m.MyScores()) == (WIN, 0)


async def test_loading_before_the_won_page_loses_the_win(ask, clock, hit, notes):
    await ask(m.Shoot(hit))
    await clock.sleep(2)
    assert (await look(ask)).scene.pigs == ()
    await ask(m.LoadLevel(0))
    assert await ask(m.MyScores()) == (0, 0)
    assert notes[-1].text == "a win on level 1 is not recorded: a load or a restart came before the won page"


async def test_a_safe_shot_records_even_past_time_up(arena, ask, clock, hit):
    await clock.sleep(290)
    assert await ask(m.Shoot(hit, safe=True))
    with pytest.raises(TimeUp):
        await ask(m.MyScores())
    assert arena.teams[1].scores == [WIN, 0]


async def test_only_the_best_score_is_kept(ask, clock, hit):
    miss = m.Shoot(m.PolarDrag(hit.x, hit.y, 100, 4500), safe=True)
    await ask(m.Shoot(hit, safe=True))
    await ask(m.Restart())
    assert await ask(m.ShootSequence((miss,))) == (True,)
    await ask(m.Shoot(hit, safe=True))
    await clock.sleep(10)
    assert (await look(ask)).score == WIN - 10000
    await ask(m.Restart())
    assert await ask(m.MyScores()) == (WIN, 0)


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
    assert clock.now() - start == pytest.approx(seconds, abs=0.05)


async def test_screenshots_show_the_flight_then_the_trail_then_the_bonus_then_a_climbing_score(
    ask, clock, hit
):
    await ask(m.Shoot(hit))
    sights = []
    while await ask(m.State()) is m.GameState.PLAYING:
        sights.append(await look(ask))
        await clock.sleep(0.5)
    assert len(sights[0].trail) < len(sights[1].trail) < len(sights[-1].trail)
    assert sorted({sight.score for sight in sights}) == [0, WIN - 20000, WIN - 10000]
    assert (await look(ask)).score < WIN
    await ask(m.Restart())
    assert await ask(m.MyScores()) == (WIN, 0)


async def test_the_won_page_sometimes_comes_after_a_safe_shot_has_ended(ask, hit):
    states = set()
    for _ in range(12):
        await ask(m.Shoot(hit, safe=True))
        states.add(await ask(m.State()))
        await ask(m.LoadLevel(1))
    assert states == {m.GameState.WON, m.GameState.PLAYING}


async def test_a_client_that_stays_zoomed_in_misses_the_sling(ask, hit, notes):
    opening = await ask(m.Screenshot())
    await ask(m.ZoomIn())
    assert await ask(m.Screenshot()) != opening
    await ask(m.Shoot(hit, safe=True))
    assert "zoomed-in view" in notes[-1].text
    await ask(m.ZoomOut())
    assert await ask(m.Screenshot()) == opening


async def test_the_last_team_to_leave_wipes_the_scores_and_is_told(port, hit, notes):
    async with joined(port, 1) as ask:
        await ask(m.LoadLevel(1))
        await ask(m.Shoot(hit, safe=True))
        await ask(m.Restart())
    async with joined(port, 1) as ask:
        assert await ask(m.MyScores()) == (0, 0)
    assert any("wipes all scores" in note.text for note in notes)


@pytest.mark.parametrize(("round_type", "first_level"), [(1, 7), (2, 7), (3, WIN), (4, WIN)])
async def test_best_scores_follow_the_play_only_in_late_rounds(lone_pig, hit, clock, round_type, first_level):
    rules = Rules(5, round_type, best_scores=(7, 9), teams=2)
    arena = Arena([lone_pig] * 2, rules, 1, variation=0, new_clock=lambda: clock)
    async with arena.serving(port=0) as port, joined(port, 1) as one:
        loading = asyncio.create_task(one(m.LoadLevel(1)))
        await asyncio.sleep(0.01)
        assert not loading.done()
        async with joined(port, 2) as two:
            await loading
            await one(m.Shoot(hit, safe=True))
            await one(m.Restart())
            assert (await two(m.BestScores()), await two(m.MyScores())) == ((first_level, 9), (0, 0))


@pytest.mark.parametrize(
    "noise",
    [b"", b"\x29\0\0", b"\x0b" * 300, random.Random(1).randbytes(3000), b"\x63" * 20_000, b"\x21\xff\x1f"],
    ids=["silence", "half", "screenshots", "garbage", "flood", "sequence"],
)
@pytest.mark.parametrize("configures", [False, True])
async def test_no_client_disturbs_another(lone_pig, hit, clock, noise, configures, notes):
    arena = Arena([lone_pig], Rules(5), 1, variation=0, new_clock=type(clock), on_note=notes.append)
    async with arena.serving(port=0) as port, joined(port, 1) as ask:
        await ask(m.LoadLevel(1))
        pests = [await asyncio.open_connection("127.0.0.1", port) for _ in range(5)]
        for team, (reader, writer) in enumerate(pests[:3], 2):
            if configures:
                writer.write(encode_request(m.Configure(team)))
                await reader.readexactly(3)
            writer.write(noise)
        await ask(m.Shoot(hit, safe=True))
        for _, writer in pests:
            writer.close()
        await ask(m.Restart())
        assert await ask(m.MyScores()) == (WIN,)
        assert arena.teams[1].seconds_played < 35
    assert len(notes) < 100

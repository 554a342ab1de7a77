import asyncio
import contextlib
import random
from dataclasses import replace

import numpy as np
import pytest

from arena import camera
from arena.faults import Fault, TimedFault
from arena.round_state import Rules
from arena.server import Arena
from arena.window import DISPLACED
from client.round.drag import drag_for
from planner.aim.plain import plain_shot
from protocol import messages as m
from protocol.connection import Connection
from protocol.errors import TimeUp
from protocol.requests import encode_request
from tests.support import WIN
from vision.sight import see
from vision.view import Problem
from world.errors import InputError


@pytest.fixture
def notes():
    return []


@pytest.fixture
def options():
    return {}


@pytest.fixture
def arena(lone_pig, safe_pig, clock, notes, options):
    return Arena(
        [lone_pig, safe_pig],
        Rules(5),
        1,
        variation=0,
        new_clock=lambda: clock,
        on_note=notes.append,
        **options,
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


@pytest.mark.parametrize(("off", "birds_left"), [(-14, 1), (20, 2), (100, 2)])
async def test_a_drag_off_the_bird_fires_nothing(ask, hit, notes, off, birds_left):
    await ask(m.LoadLevel(2))
    assert await ask(m.Shoot(replace(hit, x=hit.x + off), safe=True))
    assert len((await look(ask)).scene.birds) == birds_left
    assert DISPLACED in [note.text for note in notes]


async def sling_columns(ask, clock, seconds):
    columns = []
    for _ in range(seconds):
        columns.append((await look(ask)).scene.camera.origin_x)
        await clock.sleep(1)
    return columns


@pytest.mark.parametrize(("options", "pan"), [({}, 25), ({"still_camera": True}, 0)])
async def test_the_camera_follows_the_bird_and_comes_back(ask, clock, hit, monkeypatch, pan):
    monkeypatch.setattr(camera, "_PANS", [25])
    await ask(m.LoadLevel(2))
    [home] = await sling_columns(ask, clock, 1)
    await ask(m.Shoot(hit))
    columns = await sling_columns(ask, clock, 13)
    assert (columns[2], columns[-1]) == (home - pan, home)


async def test_a_camera_that_stays_away_takes_drags_in_its_own_pixels(ask, hit, monkeypatch, notes):
    monkeypatch.setattr(camera, "_PANS", [49])
    monkeypatch.setattr(camera, "_STAYS_AWAY", 1)
    await ask(m.LoadLevel(1))
    await ask(m.Shoot(replace(hit, dy=2000), safe=True))
    await ask(m.Shoot(hit, safe=True))
    assert notes[-1].text.endswith("does not start on the bird")
    await ask(m.Shoot(replace(hit, x=hit.x - 49), safe=True))
    assert notes[-1].text.startswith("scored") or not (await look(ask)).scene.pigs


async def test_a_click_brings_back_a_camera_that_stayed_away(ask, clock, hit, monkeypatch):
    monkeypatch.setattr(camera, "_PANS", [49])
    monkeypatch.setattr(camera, "_STAYS_AWAY", 1)
    await ask(m.LoadLevel(1))
    await ask(m.Shoot(replace(hit, dy=2000), safe=True))
    [away] = await sling_columns(ask, clock, 1)
    await ask(m.ClickCentre())
    assert (await sling_columns(ask, clock, 2))[-1] == away + 49


@pytest.mark.parametrize("options", [{"faults": [TimedFault(Fault.ZOOMED_IN)]}])
async def test_a_level_that_opens_zoomed_in_can_be_played_so_or_zoomed_out(ask, lone_pig):
    widest = lone_pig.scene.camera.pixels_per_metre
    near = (await look(ask)).scene
    assert near.camera.pixels_per_metre == pytest.approx(1.5 * widest, rel=0.03)
    await ask(m.ZoomOut())
    assert (await look(ask)).scene.camera.pixels_per_metre == pytest.approx(widest, rel=0.03)
    await ask(m.Restart())
    await ask(m.Shoot(drag_for(plain_shot(near), near), safe=True))
    await ask(m.Restart())
    assert (await ask(m.MyScores()))[0] > 25_000


@pytest.mark.parametrize(
    ("options", "closes"),
    [
        ({"faults": [TimedFault(Fault.POP_UP, 0, 60)]}, True),
        ({"faults": [TimedFault(Fault.STUCK_POP_UP, 0, 60)]}, False),
    ],
)
async def test_a_pop_up_swallows_shots_until_its_button_or_the_operator_closes_it(ask, clock, hit, closes):
    for request in (m.Shoot(hit), m.ClickCentre(), m.LoadLevel(1), m.Shoot(hit)):
        await ask(request)
    assert (await look(ask)).problem == Problem.POP_UP
    await ask(m.Shoot(m.Drag(511, 331, 0, 0)))
    assert ((await look(ask)).problem is None) == closes
    await clock.sleep(60)
    assert len((await look(ask)).scene.birds) == 3


def test_faults_are_read_as_serve_takes_them():
    assert TimedFault.parse("stuck-zoom") == TimedFault(Fault.STUCK_ZOOM)
    assert TimedFault.parse("pop-up:5") == TimedFault(Fault.POP_UP, 5)
    assert TimedFault.parse("stuck-pop-up:5-65") == TimedFault(Fault.STUCK_POP_UP, 5, 65)
    for text in ("", "popup", "pop-up:soon", "pop-up:-5", "pop-up:9-3"):
        with pytest.raises(InputError, match="fault"):
            TimedFault.parse(text)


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

"""Rounds in which the camera moves or the view goes wrong, through a real socket."""

from dataclasses import replace

import numpy as np
import pytest

from arena import camera, game
from arena.art import draw_lost, draw_play, draw_won
from arena.faults import Fault, TimedFault
from arena.level_files import Level
from arena.window import DISPLACED
from client import events
from client.round.camera import CameraWatch
from client.round.remedies import Remedies
from client.round.rest_detector import RestDetector
from fowlplay import Agent, Bird, Shot, qualify
from lab.shots.recorded import read_shots
from lab.shots.seen import see_file
from tests.support import WIN, Heard, Plain
from vision.glance import glance
from vision.pictures import load_picture
from world.flight import misses, shot_from_release
from world.tuning import shipped_physics


class Timed(Heard):
    """Also keeps each event's second, and the arena's notes."""

    def __init__(self):
        self.seconds, self.notes = [], []

    def __call__(self, seconds, event):
        self.append(event)
        self.seconds.append(seconds)

    def times(self, is_wanted):
        return [seconds for seconds, event in zip(self.seconds, self, strict=True) if is_wanted(event)]

    @property
    def shots(self):
        return self.times(lambda it: isinstance(it, events.Shot))

    @property
    def alarms(self):
        return self.times(lambda it: isinstance(it, events.Failed) and it.is_alarm)

    @property
    def remedies(self):
        return [it.reason.split(":")[0] for it in self.of(events.Failed) if "time is up" not in it.reason]


async def play(agent, levels, minutes=1, faults=(), **options):
    heard = Timed()
    options |= {"listeners": [heard], "on_note": lambda note: heard.notes.append(note.text)}
    return await qualify(agent, levels, minutes, seed=1, variation=0, faults=faults, **options), heard


class Lobber(Agent):
    angle = 0.35

    def shoot(self, turn):
        return Shot(self.angle)


@pytest.fixture
def far_pig(site):
    """Only the widest view shows its pig."""
    site.put("large pig", 52, 0)
    return Level(version=1, name="far pig", scene=site.scene([Bird.RED] * 3))


@pytest.fixture
def games(monkeypatch):
    """Each attempt's game, for a test to disturb."""
    made, create = [], game.Game.__init__
    monkeypatch.setattr(game.Game, "__init__", lambda it, *more: made.append(it) or create(it, *more))
    return made


def test_of_the_real_frames_only_those_with_the_camera_home_are_at_rest(real_game):
    looks = [glance(load_picture(real_game / f"in-flight/{frame}.png")) for frame in range(6)]
    watch, at_rest = CameraWatch(), []
    watch.note(looks[-1], -1)
    watch.note_rest()
    for second, look in enumerate(looks):
        watch.note(look, second)
        at_rest.append(watch.is_at_rest(second + 0.5, quiet_since=0))
    assert at_rest == [False, False, False, True, True, True]


@pytest.mark.parametrize("stays_away", [0, 1])
async def test_drag_picture_and_trail_agree_wherever_the_camera_rests(
    safe_pig, monkeypatch, tmp_path, stays_away
):
    monkeypatch.setattr(camera, "_PANS", [49])
    monkeypatch.setattr(camera, "_STAYS_AWAY", stays_away)
    _, heard = await play(Lobber(), [safe_pig], record=tmp_path)
    assert len(heard.shots) >= 3
    assert DISPLACED not in heard.notes
    assert not heard.remedies
    for recorded in read_shots(tmp_path):
        drag, scene = recorded.drag, see_file(recorded.picture).scene
        assert shot_from_release(scene, (drag.x + drag.dx, drag.y + drag.dy)).angle == pytest.approx(
            0.35, abs=0.002
        )
    outcome = heard.of(events.Scored)[0].outcome
    assert outcome.before.camera.origin_x - outcome.after.camera.origin_x == pytest.approx(
        49 * stays_away, abs=1
    )
    dots = outcome.after.camera.to_metres(outcome.trail)
    assert np.abs(misses(outcome.before.pivot, 0.35, dots, shipped_physics().flight)).max() < 0.3


async def test_a_pan_while_the_agent_thinks_moves_the_drag_and_is_recorded(
    lone_pig, games, monkeypatch, tmp_path
):
    monkeypatch.setattr(camera, "_PANS", [25])
    turns = []

    class Slow(Plain):
        def shoot(self, turn):
            turns.append(turn)
            games[-1].camera.follow(turn.now())
            return super().shoot(turn)

    result, heard = await play(Slow(), [lone_pig], record=tmp_path)
    assert (result.total, len(turns)) == (WIN, len(heard.shots))
    assert DISPLACED not in heard.notes
    recorded = read_shots(tmp_path)[0]
    assert (
        recorded.drag.x
        == see_file(recorded.picture).scene.camera.origin_x
        == turns[0].scene.camera.origin_x - 25
    )


async def test_a_scene_that_changes_while_the_agent_thinks_is_thought_about_again(
    lone_pig, games, monkeypatch
):
    turns = []

    class Slow(Plain):
        def shoot(self, turn):
            turns.append(turn)
            if len(turns) == 1:
                moved = {
                    number: replace(it, x=it.x + 8) for number, it in games[-1]._simulation.bodies().items()
                }
                monkeypatch.setattr(games[-1]._simulation, "bodies", lambda: moved)
            return super().shoot(turn)

    _, heard = await play(Slow(), [lone_pig])
    assert turns[1].scene.pigs[0].x - turns[0].scene.pigs[0].x == pytest.approx(8, abs=0.5)
    assert heard.of(events.Scored)[0].outcome.before is turns[1].scene
    assert len(heard.of(events.Considered)) == len(heard.shots)


async def test_a_win_that_comes_while_the_agent_thinks_is_waited_for(safe_pig, games):
    class Slow(Lobber):
        def shoot(self, turn):
            if turn.shots:
                simulation = games[-1]._simulation
                simulation._destroy(
                    next(key for key, it in simulation._pieces.items() if it.body.material == "pig")
                )
            return super().shoot(turn)

    result, heard = await play(Slow(), [safe_pig])
    first = heard.of(events.Ended)[0]
    assert (first.ending, len(first.attempt.shots)) == ("won", 1)
    assert result.total > 15_000


@pytest.mark.parametrize("start", [0, 9], ids=["at first", "in flight"])
async def test_a_pop_up_is_closed(lone_pig, start):
    result, heard = await play(Plain(), [lone_pig] * 2, faults=[TimedFault(Fault.POP_UP, start)])
    assert heard.remedies == ["closing a pop-up"]
    assert (result.total, heard.alarms) == (2 * WIN, [])


async def test_a_level_that_opens_zoomed_in_is_zoomed_out(far_pig):
    result, heard = await play(Plain(), [far_pig], faults=[TimedFault(Fault.ZOOMED_IN)])
    assert set(heard.remedies) == {"zooming out"}
    assert all(it.outcome.before.pigs for it in heard.of(events.Scored))
    assert result.total
    assert not heard.alarms


@pytest.mark.parametrize("start", [0, 9], ids=["at first", "in flight"])
@pytest.mark.parametrize(("fault", "most_shots"), [(Fault.STUCK_POP_UP, 0), (Fault.STUCK_ZOOM, 4)])
async def test_what_only_the_operator_can_mend_rings_and_play_goes_on_after(
    far_pig, fault, most_shots, start
):
    _, heard = await play(Plain(), [far_pig], 3, [TimedFault(fault, start, 110)])
    assert start < heard.alarms[0] < start + 30
    assert heard.alarms[1] < 110
    assert sum(start < it < 105 for it in heard.shots) <= most_shots
    assert 105 < next(it for it in heard.shots if it > 105) < 140
    assert max(heard.alarms) < 140
    assert heard.of(events.Scored)[-1].outcome.before.pigs


async def test_a_view_that_cannot_be_zoomed_out_is_played_and_tried_only_once(lone_pig):
    result, heard = await play(Plain(), [lone_pig], faults=[TimedFault(Fault.STUCK_ZOOM)])
    assert result.total > 25_000
    assert len(heard.of(events.Ended)) > 1
    assert (heard.remedies, heard.alarms) == (["zooming out"], [])


async def test_a_pig_that_a_stuck_zoom_hides_rings_though_another_is_in_view(site):
    for x in (15, 56):
        site.put("large pig", x, 0)
    level = Level(version=1, name="two pigs", scene=site.scene([Bird.RED] * 5))

    class Backwards(Lobber):
        angle = 2.6

    _, heard = await play(Backwards(), [level], faults=[TimedFault(Fault.STUCK_ZOOM)])
    assert len(heard.of(events.Scored)[0].outcome.after.pigs) == 1
    assert heard.alarms[0] < 30


async def test_a_level_with_no_sling_in_view_gets_no_shot_and_the_others_are_played(lone_pig):
    panned = replace(lone_pig.scene, camera=replace(lone_pig.scene.camera, origin_x=-60))
    result, heard = await play(Plain(), [Level.model_construct(scene=panned), lone_pig])
    assert heard.remedies[:3] == ["zooming out", "clicking", "leaving the attempt"]
    assert heard.of(events.Ended)[0].ending == "broken off"
    assert [(level.shots > 0, level.best) for level in result.levels] == [(False, 0), (True, WIN)]


async def test_shots_that_never_fire_ring_within_30_seconds(lone_pig, monkeypatch):
    monkeypatch.setattr(game, "grabs_bird", lambda scene, pixel: False)
    _, heard = await play(Plain(), [lone_pig])
    assert heard.alarms[0] - heard.shots[0] < 30


async def test_birds_that_wait_beyond_the_screens_edge_are_all_fired(safe_pig, monkeypatch):
    monkeypatch.setattr("arena.art.play.draw_queue", lambda *_: None)
    _, heard = await play(
        Lobber(), [safe_pig.model_copy(update={"scene": replace(safe_pig.scene, birds=(Bird.RED,) * 4)})]
    )
    first = heard.of(events.Ended)[0]
    assert (first.ending, len(first.attempt.shots)) == (events.Ending.LOST, 4)


async def test_a_slow_win_on_a_narrow_level_rings_no_alarm(lone_pig, monkeypatch):
    monkeypatch.setattr(game, "_BONUS", 10.0)
    scene = replace(lone_pig.scene, camera=replace(lone_pig.scene.camera, pixels_per_metre=15.4))
    result, heard = await play(Plain(), [lone_pig.model_copy(update={"scene": scene})])
    assert (result.total, heard.alarms) == (WIN, [])


@pytest.mark.parametrize("page", [draw_won(142), draw_lost()])
def test_an_end_page_that_the_server_has_not_yet_named_needs_no_remedy(page):
    detector = RestDetector(0, Bird.RED, 5000, CameraWatch())
    detector.note(glance(page), 20)
    assert detector.may_have_won is (glance(page).score == 142)
    assert Remedies().next(detector, []) is None


def test_points_that_come_after_a_pause_count_but_the_bonus_does_not(lone_pig):
    detector, cleared = RestDetector(0, Bird.RED, 0, CameraWatch()), replace(lone_pig.scene, bodies=())
    for second, score in enumerate((5200, 5200, 5700, 15_700, 25_700)):
        detector.note(glance(draw_play(cleared, score)), second)
    assert (detector.running_score, detector.has_final_running_score) == (5700, True)

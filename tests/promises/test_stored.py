"""What the release stored opens, with all that it held."""

import asyncio
import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sysconfig
import time
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import fowlplay
from fowlplay import Bird, Context, Experience, Match, events

WINNING_ANGLE = 0.11087548519623178


def test_the_matches_of_search_and_one_more(old_data):
    context = Context("angry birds", "", (1.3, 0.2, 2.8))
    both = {"heuristic": "exposed pigs", "loss_avoidance": "off", "final_choice": "mean"}
    stored = [
        Match(context, both | {"preinitialise": False, "macro_length": 2}, True, 39270, -0.058, 48),
        Match(context, both | {"preinitialise": True, "macro_length": 1}, True, 42340, 0.019, 48),
    ]
    assert Experience().matches() == stored
    new = Match(Context("race"), {"macro_length": 3}, False, 12, 0, 7)
    Experience().remember_match(new)
    assert Experience(old_data).matches() == [*stored, new]


def test_search_plays_with_the_whole_data_folder(old_data, json_of):
    [line] = json_of("replay recording/round1-0001.png --agent search --thinking 0.05")
    assert line["shot"]["dx"] < 0


def test_the_weights_hold_one_shot_and_the_database_adds_two(old_data):
    scene = fowlplay.see(fowlplay.load_picture(Path("recording/round1-0001.png"))).scene
    pig = [it for it in fowlplay.Targets(scene).candidates(Bird.RED) if it.kind == "pig"][:1]
    ensemble = Experience().ensemble()
    assert ensemble.shots == 3
    assert ensemble.expected_points(Bird.RED, pig) == pytest.approx([611.6], rel=0.02)
    (old_data / "experience.sqlite").unlink()
    ensemble = Experience().ensemble()
    assert ensemble.shots == 1
    assert ensemble.expected_points(Bird.RED, pig) == pytest.approx([321.0], rel=0.02)


def test_physics_that_were_never_refitted_keep_their_flight_and_override_no_collisions(old_data):
    stored, shipped = Experience().physics(), Experience(Path("none")).physics()
    assert (stored.flight.speed, stored.flight.run_up) == (23.459, 2.5935)
    assert replace(stored, flight=shipped.flight) == shipped


def test_training_goes_on_with_every_constant_and_knows_its_shots(old_data, json_of):
    [line] = json_of("train --from recording/round2.jsonl --cores 1 --out again")
    assert (line["new_shots"], line["shots"], line["refitted_constants"]) == (0, 3, 0)
    assert Experience().physics() == Experience(Path("again")).physics() != Experience(Path("none")).physics()


def test_training_from_the_recordings(json_of):
    [line] = json_of("train --blank --from recording --cores 1 --out fitted")
    assert line["new_shots"] == 3


def test_each_picture_is_read_as_it_was(release):
    lines = [json.loads(it) for it in Path("recording/round1.jsonl").read_text().splitlines()]
    seen = [line for line in lines if line["event"] == "saw"]
    assert [it["score"] for it in seen] == [0, 26460, 0, 1320]
    for then in seen:
        sight = fowlplay.see(fowlplay.load_picture(Path("recording", then["picture"])))
        assert (sight.page, sight.score, sight.problem) == (then["page"], then["score"], None)
        if then["page"] == "playing":
            scene = sight.scene
            assert list(scene.birds) == then["birds"]
            assert scene.bird == then["scene"]["bird"]
            assert list(scene.camera.to_pixels(scene.pivot)) == pytest.approx(then["scene"]["pivot"], abs=1)
            assert (len(scene.pigs), len(scene.blocks), len(scene.hills)) == (1, then["blocks"], 1)
    assert len(sight.trail) == pytest.approx(20, abs=2)


def test_replay_gives_the_recorded_shots(json_of):
    lines = json_of("replay --agent ber", *(f"recording/round{it}.jsonl" for it in (1, 2, 3)))
    assert [(Path(it["picture"]).name, it["recorded"]) for it in lines] == [
        (picture, {"x": 187, "y": 335, "dx": dx, "dy": dy, "tap_ms": 0})
        for picture, dx, dy in [
            ("round1-0001.png", -993, 111),
            ("round1-0003.png", -991, 128),
            ("round2-0001.png", -989, 148),
            ("round3-0001.png", -993, 111),
        ]
    ]
    assert lines[0]["shot"] == pytest.approx(lines[0]["recorded"], abs=10)


@pytest.fixture
def report(command):
    """The story that a round's page tells, and the parts of each of its shots."""

    def report(name):
        command(f"report recording/{name}.jsonl --out page.html")
        page = Path("page.html").read_text(encoding="utf-8")
        data = {key: json.loads(it) for key, it in re.findall(r'json" id="(.+?)">(.*?)</script>', page)}
        steps = [step for attempt in data["story"]["attempts"] for step in attempt["steps"]]
        parts = ("before", "decision", "after", "trail")
        return data["story"], [it | {key: data.get(f"part-{it.get(key)}") for key in parts} for it in steps]

    return report


def test_the_report_of_ber(report):
    story, (win, miss) = report("round1")
    attempts = [(it["level"], it["ending"], it["score"]) for it in story["attempts"]]
    assert attempts == [(1, "won", 26460), (2, "given up", 0)]
    assert story["scores"] == [26460, 0]
    assert "no level in mind" in str(story["failures"])
    assert (win["points"], miss["points"], len(miss["trail"]["dots"])) == (6460, 1320, 20)
    assert [it["kind"] for it in miss["decision"]["tree"]] == ["wood", "pig"]
    assert [it["expected_points"] for it in miss["decision"]["options"]] == [1337]
    assert [it["form"] for it in miss["before"]["scene"]["bodies"]] == ["1x8", "medium pig"]
    assert all(shot[when]["webp"] for shot in (win, miss) for when in ("before", "after"))


def test_the_report_of_search(report):
    _, [shot] = report("round2")
    assert shot["decision"]["reason"].startswith("It gains most, by 72 rollouts.")
    assert [(it["gain"], it["clear_chance"]) for it in shot["decision"]["options"]] == [
        (24540, 1),
        (24326, 1),
    ]


def test_the_report_of_a_round_that_was_killed(report):
    story, [shot] = report("round3")
    assert (story["finished"], story["attempts"][0]["is_cleared"]) == (False, True)
    assert shot["decision"]["options"][0]["expected_points"] == 5658


def test_an_animation(command):
    command("report recording/round1.jsonl --attempt 2 --out second.gif")
    with Image.open("second.gif") as animation:
        assert animation.n_frames > 2


def test_levels(json_of):
    levels = json_of("levels show levels samples/one-pig.json")
    keys = ("name", "birds", "pigs", "blocks", "difficulty", "deception", "solution_shots")
    bounce = ["red", "yellow", "yellow"], 3, {"ice": 14, "wood": 6}, "competition", "bounce", 3
    assert [tuple(level[key] for key in keys) for level in levels] == [
        ("open", ["red"] * 3, 1, {"wood": 1}, None, None, None),
        ("cave", ["red", "yellow"], 1, {"wood": 1}, None, None, None),
        ("competition 1-4", *bounce),
        ("round1-0003", ["red", "yellow"], 1, {"wood": 1}, None, None, None),
        ("One pig", ["red", "yellow"], 1, {}, None, None, None),
    ]


def test_a_level_is_drawn_with_its_hill_and_its_pig_in_place(command):
    command("levels show samples/one-pig.json --out drawn")
    [picture] = Path("drawn").iterdir()
    scene = fowlplay.see(fowlplay.load_picture(picture)).scene
    [pig], [hill] = scene.pigs, scene.hills
    assert (pig.x, pig.y) == pytest.approx((30, 2.57), abs=0.3)
    xs, ys = zip(*hill, strict=True)
    assert (min(xs), max(xs), max(ys)) == pytest.approx((26, 34, 2), abs=0.5)


@pytest.fixture
def port(release):
    """Of a server that has the journals' two levels, and no score."""
    for name in ("3-bounce.json", "4-imported.json"):
        Path("levels", name).unlink()
    program = shutil.which("fowlplay", path=sysconfig.get_path("scripts"))
    line = [program, "serve", "--port", "0", "--levels", "levels", "--seed", "1"]
    quick = os.environ | {"FOWLPLAY_REALTIME": "false"}
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=quick) as server:
        try:
            yield int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
        finally:
            server.kill()


class Hopeless(fowlplay.Agent):
    def shoot(self, turn):
        return fowlplay.Shot(1.5)

    def next_level(self, standings, seconds_left):
        self.standings = standings
        return 2


async def resume(journal, port, team):
    """Plays on from a journal as if it had just been left, until a second attempt begins."""
    key = hashlib.sha256(f"127.0.0.1 {port} {team}".encode()).hexdigest()[:12]
    head = journal.rename(journal.with_name(key)) / "round.json"
    head.write_text(json.dumps(json.loads(head.read_text()) | {"start": time.time() - 60}))
    head.parent.touch()
    agent, heard = Hopeless(), []

    def hear(seconds, event):
        heard.append(event)
        if isinstance(event, events.Saw) and any(isinstance(it, events.Ended) for it in heard):
            round_.cancel()

    round_ = asyncio.create_task(
        fowlplay.play(agent, "127.0.0.1", port, team, listeners=[hear], safe_shots=True)
    )
    with contextlib.suppress(asyncio.CancelledError):
        await round_
    ended = next(it for it in heard if isinstance(it, events.Ended))
    assert (ended.level, ended.ending) == (1, "won")
    assert [it.shot.angle for it in ended.attempt.shots] == pytest.approx([WINNING_ANGLE], abs=0.01)
    assert heard[-1].result.total == ended.attempt.score > 25000
    return agent.standings


async def test_a_win_in_the_journal_is_replayed_and_its_attempts_are_known(old_data, port):
    first, second = await resume(old_data / "unfinished/248e88d7d6a1", port, 7)
    win, [given_up] = first.attempts[0], second.attempts
    assert (win.won, win.score, given_up.won) == (True, 26460, False)
    assert (win.shots[0].shot, win.shots[0].points) == (fowlplay.Shot(WINNING_ANGLE), 6460)
    [shot] = given_up.shots
    assert (shot.points, len(shot.trail)) == (1320, 20)
    assert (shot.before.birds, shot.after.birds) == ((Bird.RED, Bird.YELLOW), (Bird.YELLOW,))
    assert [it.form for it in shot.before.bodies] == ["1x8", "medium pig"]
    assert len(shot.before.hills[0]) == 8


async def test_a_win_that_was_cut_off_before_its_page_is_replayed(old_data, port):
    first, _ = await resume(old_data / "unfinished/08769a70ce3e", port, 9)
    assert [(it.won, it.score > 0) for it in first.attempts] == [(True, False), (True, True)]

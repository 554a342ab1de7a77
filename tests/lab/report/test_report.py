import json
import shutil

import pytest
from PIL import Image

from client import events
from client.events.log import log_event
from fowlplay.cli.terminal import RoundProgress, configure_log, progress_bar
from lab.report.page import report_page
from lab.report.recorded import RecordedRound
from lab.shots.drawing import listing, ranked_options
from lab.shots.replay import Replayed
from world.errors import InputError


def test_the_page_tells_why_for_each_kind_of_agent(run, recording, tab, tmp_path):
    assert run("report", recording.parent, "--out", "round.html")[0] is None
    page = (tmp_path / "round.html").as_uri()
    tab.open(page)
    assert "15,200 points · 1 of 2 levels solved · 3 shots" in tab.text("#summary")
    assert "best of 2 options by expected points, 2,000 against 1,000" in tab.text("#why")
    assert "Predicted 2,000 (\N{MINUS SIGN}500)" in tab.text("#outcome")
    drawn = [
        tab.count(f"#stage {it}") for it in ("image", ".body", ".node", ".flight:not(.beyond)", ".dots *")
    ]
    assert drawn == [1, 2, 2, 2, 2]
    assert tab.value("createImageBitmap(document.querySelector('#stage image')).then(it => it.width)") == 840
    tab.press("b")
    assert not tab.count("#stage .body")

    tab.press("ArrowRight")
    assert "best of 3 options by the expected gain on our best score, 31,000 against 20,000" in tab.text(
        "#why"
    )
    assert tab.text("#why").startswith("</script><img")
    assert "75%" in tab.text("#options .picked")
    assert "first meets the ground" in tab.text("#why")
    assert "Given up." in tab.text("#outcome")
    assert tab.text("#attempt-1").startswith("given up")
    assert "a hiccup" in tab.text("#ending")
    assert "chose to stop here, with 2 birds left for 1 pig." in tab.text("#ending")
    tab.press("j")
    assert "9,000" in tab.text("#options .picked")

    tab.press("Home")
    tab.press("ArrowRight", shift=True)
    assert tab.text("#title").startswith("Level 2, shot 1 of 1")
    assert "first meets wood. It listed no options" in tab.text("#why")
    assert "Won with 15,200" in tab.text("#outcome")

    tab.resize(340, 700)
    tab.press("ArrowLeft")
    assert tab.value("document.documentElement.scrollWidth <= innerWidth")
    assert (tab.count("img"), tab.requests, tab.errors) == (0, [page], [])


def rewritten(recording, change):
    lines = [json.loads(line) for line in recording.read_text().splitlines()]
    recording.write_text("".join(f"{json.dumps(it)}\n" for line in lines for it in change(line)))
    return RecordedRound(recording)


def test_a_trail_is_drawn_in_its_place_when_the_camera_rests_elsewhere(recording, tab, tmp_path):
    pans = iter([0, 40])

    def change(line):
        if line["event"] == "saw":
            line["scene"]["camera"][1] -= next(pans, 0)
        return [line]

    (page := tmp_path / "page.html").write_text(report_page(rewritten(recording, change)), "utf-8")
    tab.open(page.as_uri())
    assert tab.value("document.querySelector('#stage .dots').parentNode.transform.baseVal[0].matrix.e") == 40


def test_the_page_tells_the_score_to_beat_and_a_win_that_came_too_late(recording, tab, tmp_path):
    def change(line):
        if line["event"] == "scored" and line["points"] == 5200:
            return [{"event": "cleared", "seconds": 30}]
        if line["event"] == "ended" and line["won"]:
            return []
        return [line | {"loaded": {"scores": [9000, 0]}, "saw": {"score": 3000}}.get(line["event"], {})]

    (page := tmp_path / "page.html").write_text(report_page(rewritten(recording, change)), "utf-8")
    tab.open(f"{page.as_uri()}#shot-2")
    assert "3,000 points were 6,000 short of our best of 9,000" in tab.text("#ending")
    tab.press("End")
    assert "No pig was left" in tab.text("#outcome")
    assert tab.text("#attempt-2").startswith("cleared")


def test_a_fault_after_the_last_shot_is_noted_on_it(recording):
    def change(line):
        failed = {"event": "failed", "seconds": 13, "reason": "leaving the attempt"}
        return [failed, line] if line.get("ending") == "given up" else [line]

    first, _ = rewritten(recording, change).timeline.attempts
    assert first.steps[-1].notes == ["a hiccup", "leaving the attempt"]


def test_the_terminal_does_not_call_giving_up_a_loss(happenings, capsys):
    progress = RoundProgress(progress_bar())
    for event in happenings:
        progress(0, event)
    assert "level 1  given up     shots: 2" in capsys.readouterr().err


def test_replay_ranks_by_gain_and_lists_options_with_no_target(happenings):
    saw = next(it for it in happenings if isinstance(it, events.Saw))
    at_nodes, free, bare = (
        list(listing(ranked_options(Replayed(saw.picture, saw.sight), it.decision)))
        for it in happenings
        if isinstance(it, events.Considered)
    )
    assert at_nodes[0].endswith(", 2,000 points (chosen)")
    assert free[0] == "1. meets ground, gain 31,000, 4,000 points (chosen)"
    assert (len(at_nodes), len(free), bare) == (2, 3, [])


def test_an_attempt_becomes_an_animation(run, recording):
    assert "attempt 2, at level 2" in run("report", recording, "--out", "best.gif")[1]
    with Image.open("best.gif") as gif:
        assert gif.n_frames > 10
    assert "no attempt 3" in run("report", recording, "--attempt", 3)[0]


def test_a_recording_reads_the_same_from_windows_and_up_to_a_cut(recording):
    text, whole = recording.read_text(), report_page(RecordedRound(recording))
    recording.write_bytes(("\ufeff" + text.replace("\n", "\r\n\r\n")).encode())
    assert report_page(RecordedRound(recording)) == whole
    recording.write_text(text[: text.rindex('"points"')])
    last = RecordedRound(recording).timeline.attempts[-1]
    assert (last.level, last.ending, [step.points for step in last.steps]) == (2, None, [None])
    recording.write_text(text.replace('"level": 2', '"level": "two"'))
    with pytest.raises(InputError, match="line 16: level"):
        RecordedRound(recording)


def test_only_pictures_in_the_recordings_folder_are_embedded(run, recording, tmp_path):
    folder, private = recording.parent, tmp_path / "private.png"
    (folder / "round1-0001.png").rename(private)
    text = recording.read_text()
    for number, name in ((2, "../private.png"), (3, str(private)), (4, "nul\0.png")):
        text = text.replace(f'"round1-000{number}.png"', json.dumps(name))
    recording.write_text(text)
    error, printed = run("report", recording)
    assert error is None
    assert "pictures left out: 4" in printed
    assert (folder / "round1.html").read_text(encoding="utf-8").count('"webp":') == 1


def test_a_link_does_not_lead_out_of_the_folder(recording, tmp_path):
    link = recording.with_name("round1-0001.png")
    try:
        link.symlink_to(link.rename(tmp_path / "private.png"))
    except OSError:
        pytest.skip("this user may not make links")
    round_ = RecordedRound(recording)
    assert round_.picture(round_.timeline.attempts[0].steps[0].before) is None


def test_no_input_is_overwritten_and_no_round_is_guessed(run, recording):
    picture = recording.with_name("round1-0001.png").rename(recording.with_name("first.webp"))
    recording.write_text(recording.read_text().replace("round1-0001.png", picture.name))
    other = shutil.copy(recording, recording.with_name("round2.jsonl"))
    before = {path: path.read_bytes() for path in recording.parent.iterdir()}
    for out in (recording, picture, other):
        assert "--out" in run("report", recording, "--out", out)[0]
    assert "holds 2 rounds" in run("report", recording.parent)[0]
    assert {path: path.read_bytes() for path in recording.parent.iterdir()} == before


def test_log_lines_stay_short(happenings, capsys):
    configure_log(verbose=True)
    for event in happenings:
        log_event(0, event)
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == len(happenings)
    assert max(map(len, lines)) < 250

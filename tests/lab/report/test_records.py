"""What is written of each event, and what the readers make of it."""

import json
from dataclasses import replace

import numpy as np
import pytest

from client import events
from client.agent import Decision, Option
from client.events.encoding import as_json, record_of, summary
from client.events.recorder import Recorder
from client.events.schema import event_record
from lab.report.page import report_page
from lab.report.recorded import RecordedRound
from lab.shots.recorded import read_shots
from world.errors import InputError


def record(folder, happenings):
    with Recorder(folder) as recorder:
        for seconds, event in enumerate(happenings):
            recorder(seconds, event)
    path = folder / "round1.jsonl"
    lines = [json.loads(it, parse_constant=pytest.fail) for it in path.read_text().splitlines()]
    assert len(lines) == 1 + len(happenings)
    return path


def test_each_event_reads_back_as_it_was_written(happenings):
    for event in [*happenings, events.Cleared(1, None), events.Failed("help", is_alarm=True)]:
        written = json.loads(as_json(record_of(1, event)))
        assert summary(event).keys() <= written.keys()
        assert json.loads(as_json(event_record(written, "here"))) == written


@pytest.mark.parametrize(
    "odd", [np.int64(3), np.float32("inf"), float("nan"), 10**400, -1e300, None, "many"], ids=type
)
def test_an_agents_odd_numbers_cost_no_event_and_no_reader_the_round(happenings, tmp_path, odd):
    saw, considered, *rest = happenings[3:8]
    decision = considered.decision
    candidate = replace(decision.chosen.candidate, node=odd, point=(odd, odd), features=(odd,) * 3)
    option = Option(decision.shot, odd, candidate, odd, odd)
    tree = (replace(decision.tree[0], left=odd, parents=(np.int64(0),)),)
    considered = events.Considered(Decision(decision.shot, option, (option,), tree, np.int64(7)))
    path = record(tmp_path, [events.Loaded(np.int64(1), (0,)), saw, considered, *rest])
    assert [shot.points for shot in read_shots(path)] == [1500]
    assert '"flight":' in report_page(RecordedRound(path))


def test_a_scene_past_the_bounds_is_written_and_its_shot_is_read_but_it_is_not_drawn(happenings, tmp_path):
    saw, *rest = happenings[3:8]
    scene = replace(saw.sight.scene, bodies=saw.sight.scene.bodies[:1] * 2001)
    path = record(tmp_path, [replace(saw, sight=replace(saw.sight, scene=scene)), *rest])
    assert [shot.picture.name for shot in read_shots(path)] == ["round1-0001.png"]
    with pytest.raises(InputError, match=r"line 2: scene\.bodies: List should have at most 2000"):
        RecordedRound(path)


def test_a_failure_that_quotes_an_undecodable_file_name_is_read(tmp_path):
    path = record(tmp_path, [events.Failed("no \udcff.png")])
    assert RecordedRound(path).timeline.overview()["failures"] == [(0, "no \udcff.png")]

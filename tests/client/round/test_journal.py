import os
import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest

from client import events
from client.agent import Attempt, Decision, Option, Outcome
from client.round import journal as journals
from client.round.journal import Journal, check_journals
from protocol.messages import RoundInfo
from world.errors import InputError
from world.flight import Shot


def write(folder, outcome):
    journal = Journal(folder, "127.0.0.1", 2004, 1)
    journal(0, events.Connected(RoundInfo(1, None, 2)))
    journal(0, events.Started((0, 900)))
    journal(9, events.Ended(2, Attempt((outcome,), True, 900)))
    journal.close()


def test_an_attempt_comes_back_whole_but_for_the_agents_reasons(tmp_path, lone_pig):
    pig = replace(lone_pig.scene.bodies[0], health=0.5, corners=((0, 0), (1, 0), (0, 1)), welds=(0, 3))
    scene = replace(lone_pig.scene, bodies=(pig,), hills=(((1, 0), (2, 0), (2, 1)),), loaded=False)
    shot = Shot(np.float32(0.5), 1.25, 0.75)
    decision = Decision(shot, options=(Option(shot, float("nan")),), reason="a hunch")
    outcome = Outcome(2, lone_pig.scene, decision, 700, scene, ((250, 300),))
    write(tmp_path, outcome)
    saved = Journal(tmp_path, "127.0.0.1", 2004, 1).memory
    assert (saved.match.minutes, saved.scores) == (None, (0, 900))
    assert saved.attempts == ((2, Attempt((replace(outcome, decision=Decision(shot)),), True, 900)),)


def test_a_shot_that_cannot_be_fired_is_damage(tmp_path, lone_pig):
    write(tmp_path, Outcome(2, lone_pig.scene, Decision(Shot(0.5)), 0))
    [path] = tmp_path.glob("unfinished/*/1*.json")
    path.write_text(path.read_text().replace('"power":1.0', '"power":2.0'))
    with pytest.raises(InputError, match=path.name):
        check_journals(tmp_path)


@pytest.fixture
def folder(tmp_path, lone_pig):
    """Of a journal with one attempt."""
    write(tmp_path, Outcome(2, lone_pig.scene, Decision(Shot(0.5)), 0))
    return next(tmp_path.glob("unfinished/*"))


def reopened(tmp_path):
    return Journal(tmp_path, "127.0.0.1", 2004, 1)


@pytest.mark.parametrize("ending", ["age", "time-up", "other levels"])
def test_only_the_journals_own_files_are_ever_deleted(tmp_path, folder, ending):
    shutil.copytree(folder, folder.with_name("my copy"))
    for name in ("thesis/draft.txt", "202701041200/round.json", f"{folder.name}/2027.json"):
        (folder.parent / name).parent.mkdir(exist_ok=True)
        (folder.parent / name).write_text("mine")
    own = set(folder.parent.glob("*/*")) - {folder / "round.json", *folder.glob("1*.json")}
    for path in folder.parent.iterdir():
        if ending == "age" or path != folder:
            os.utime(path, (0, 0))
    journal = reopened(tmp_path)
    if ending != "age":
        journal(
            0, events.Finished(None, True) if ending == "time-up" else events.Connected(RoundInfo(1, 5, 3))
        )
    journal.close()
    assert set(folder.parent.glob("*/*")) == own
    assert not journal.troubles


@pytest.mark.parametrize("name", ["round.json", "cleared.json"])
def test_a_damaged_file_is_set_aside_and_the_rest_is_kept_and_added_to(tmp_path, folder, name):
    (folder / name).write_text('{"version":')
    journal = reopened(tmp_path)
    assert [name in it for it in journal.troubles] == [True]
    journal(0, events.Connected(RoundInfo(1, None, 2)))
    journal(0, events.Started((0, 900)))
    journal(9, events.Ended(1, Attempt((), False, 0)))
    assert [level for level, _ in reopened(tmp_path).memory.attempts] == [2, 1]
    assert (folder / f"{name}.damaged-1").read_text() == '{"version":'


def test_a_slow_disk_does_not_hold_up_the_round(tmp_path, folder, monkeypatch):
    journal, is_ready, written = reopened(tmp_path), threading.Event(), []
    monkeypatch.setattr(journals, "replace_file", lambda *_: written.append(is_ready.wait(3)))
    journal(0, events.Loaded(1, (0, 900)))
    is_ready.set()
    journal.close()
    assert written == [True]


def test_a_huge_file_is_set_aside_unread(tmp_path, folder):
    with (folder / "round.json").open("ab") as file:
        file.write(b" " * 20_000_001)
    with pytest.raises(InputError, match=r"round\.json: over 20 MB"):
        check_journals(tmp_path)
    journal = reopened(tmp_path)
    assert len(journal.memory.attempts) == 1
    assert (folder / "round.json.damaged-1").stat().st_size > 20_000_000

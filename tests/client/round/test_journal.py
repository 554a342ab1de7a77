from dataclasses import replace

import numpy as np
import pytest

from client import events
from client.agent import Attempt, Decision, Option, Outcome
from client.round.journal import Journal, check_journals
from protocol.messages import RoundInfo
from world.errors import InputError
from world.flight import Shot


def write(folder, outcome):
    journal = Journal(folder, "127.0.0.1", 2004, 1)
    journal(0, events.Connected(RoundInfo(1, None, 2)))
    journal(0, events.Started((0, 900)))
    journal(9, events.Ended(2, Attempt((outcome,), True, 900)))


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

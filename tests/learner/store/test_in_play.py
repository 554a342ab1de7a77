"""An agent that stores its shots plays on whatever is wrong with the data folder."""

import math
import sqlite3
from contextlib import closing

import pytest

from client.agent import Outcome, Turn
from client.agents.search.notes import Notes
from fowlplay import BerAgent, Experience, SearchAgent
from learner.ber import weights
from learner.store.in_play import ExperienceInPlay
from tests.learner.store.test_stored import DAMAGES, observation, query
from world import tuning


@pytest.fixture
def experience(tmp_path):
    """With one shot, and weights and physics of its own."""
    experience = Experience(tmp_path)
    experience.save(experience.ensemble(), experience.physics())
    experience.remember(observation(5000, "a"))
    return experience


@pytest.fixture
def shoot(lone_pig):
    """Has an agent fire a real shot and learn from it, and gives the shot's id."""

    def shoot(agent):
        turn = Turn(lone_pig.scene, deadline=math.inf)
        outcome = Outcome(1, turn.scene, BerAgent(Experience().ensemble()).shoot(turn), 5200, is_real=True)
        agent.learn(outcome)
        return outcome.id

    return shoot


def test_an_open_read_holds_up_no_shot_and_loses_none(experience, shoot, monkeypatch):
    monkeypatch.setattr(ExperienceInPlay, "_patience", 0.05)
    agent, path = BerAgent(experience=experience), experience.folder / "experience.sqlite"
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM shots").fetchall()
        first = shoot(agent)
        assert first in experience.ensemble().shot_ids
    second = shoot(agent)
    experience.ensemble()
    assert set(query(path, "SELECT id FROM shots")) == {("a",), (first,), (second,)}
    assert not query(path.with_name("experience.waiting.sqlite"), "SELECT id FROM shots")


def test_a_locked_database_is_done_without_and_stays_in_its_place(experience, monkeypatch):
    monkeypatch.setattr(ExperienceInPlay, "_patience", 0.05)
    with closing(sqlite3.connect(experience.folder / "experience.sqlite", isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert "a" not in BerAgent(experience=experience).ensemble.shot_ids
    assert "a" in experience.ensemble().shot_ids


def test_the_aim_is_corrected_though_no_shot_can_be_stored(tmp_path, lone_pig, shoot, monkeypatch, caplog):
    corrected, experience = [], Experience(tmp_path / "file" / "data")
    (tmp_path / "file").touch()
    monkeypatch.setattr(Notes, "correct_aim", lambda _, outcome: corrected.append(outcome.id))
    agent = SearchAgent(1e-6, cores=0, seed=1, experience=experience)
    agent.shoot(Turn(lone_pig.scene, deadline=math.inf))
    assert [shoot(agent)] == corrected
    experience.ensemble()
    assert "cannot be stored" in caplog.text


@pytest.mark.parametrize("when", ["before", "during"])
@pytest.mark.parametrize("damage", sorted(DAMAGES.keys() - {"newer", "last page wiped"}))
def test_a_damaged_database_is_set_aside_untouched_and_a_new_one_begun(experience, shoot, damage, when):
    path = experience.folder / "experience.sqlite"
    agent = BerAgent(experience=experience) if when == "during" else None
    DAMAGES[damage](path)
    content = path.read_bytes()
    assert shoot(agent or BerAgent(experience=experience)) in experience.ensemble().shot_ids
    assert path.with_name("experience.sqlite.damaged-1").read_bytes() == content


@pytest.mark.parametrize("name", ["weights.npz", "physics.json"])
def test_damaged_weights_and_physics_are_set_aside_and_none_replaces_another(experience, name, caplog):
    path = experience.folder / name
    contents = path.read_bytes()[:20], b""
    for content in contents:
        path.write_bytes(content)
        SearchAgent(cores=0, experience=experience)
    assert tuple(it.read_bytes() for it in sorted(path.parent.glob(f"{name}*"))) == contents
    assert f"set aside as {name}.damaged-2" in caplog.text


def test_the_files_of_a_newer_version_stay_in_their_places(experience, shoot, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(weights, "VERSION", 99)
        patch.setattr(tuning, "VERSION", 99)
        experience.save(experience.ensemble(), experience.physics())
    DAMAGES["newer"](experience.folder / "experience.sqlite")
    before = {path: path.read_bytes() for path in experience.folder.iterdir()}
    shot = shoot(BerAgent(experience=experience))
    in_play = ExperienceInPlay(experience.folder)
    in_play.physics()
    assert shot in in_play.ensemble().shot_ids
    assert before == {path: path.read_bytes() for path in before}

import pytest

from client import events
from client.agents.ber import BerAgent
from lab.practice.qualify import qualify
from learner.store.experience import Experience
from tests.support import Heard
from vision import sight


@pytest.mark.parametrize(("is_real", "folder"), [(True, "."), (False, "practice")])
async def test_only_the_real_games_shots_are_stored_for_competing(
    lone_pig, tmp_path, monkeypatch, is_real, folder
):
    if is_real:
        monkeypatch.setattr(sight, "has_turf", lambda *_: True)
    agent, heard = BerAgent(experience=Experience(tmp_path)), Heard()
    known = agent.ensemble.shots
    await qualify(agent, [lone_pig], 1, seed=1, listeners=[heard])
    assert list(tmp_path.rglob("*.sqlite")) == [tmp_path / folder / "experience.sqlite"]
    assert Experience(tmp_path / folder).ensemble().shots - known == len(heard.of(events.Scored)) > 0

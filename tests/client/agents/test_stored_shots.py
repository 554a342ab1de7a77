import pytest

from client.agent import Outcome, Turn
from client.agents.ber import BerAgent
from learner.store.experience import Experience


@pytest.mark.parametrize(
    ("is_real", "file"), [(True, "experience.sqlite"), (False, "practice/experience.sqlite")]
)
def test_only_a_shot_in_the_real_game_is_stored_for_competing(lone_pig, tmp_path, is_real, file):
    agent = BerAgent(experience=Experience(tmp_path))
    known, decision = agent.ensemble.shots, agent.shoot(Turn(lone_pig.scene, 1))
    agent.learn(Outcome(1, lone_pig.scene, decision, 5000, is_real=is_real))
    assert list(tmp_path.rglob("*.sqlite")) == [tmp_path / file]
    assert Experience(tmp_path).ensemble().shots == known + is_real

import pytest

from fowlplay import Agent, InputError, Shot, plain_shot, qualify_blocking
from lab.shots.replay import moments_to_replay, replay_picture


class Noting(Agent):
    """Wastes its first bird, and notes what it was told."""

    def __init__(self):
        self.told = []

    def shoot(self, turn):
        shots = [(round(it.shot.angle, 1), it.points, len(it.before.birds)) for it in turn.shots]
        standings = [(it.best, [(len(at.shots), at.score) for at in it.attempts]) for it in turn.standings]
        self.told.append((turn.level, turn.score, shots, len(turn.attempts), standings))
        return plain_shot(turn.scene) if turn.shots else Shot(0.8 if turn.level == 1 else 0.1)


async def test_replay_tells_the_agent_what_the_round_did(lone_pig, safe_pig, tmp_path):
    """It is async as a notebook is, where the blocking form must work too."""
    live, again, one = Noting(), Noting(), Noting()
    result = qualify_blocking(live, [lone_pig, safe_pig], minutes=2, seed=1, record=tmp_path)
    moments = moments_to_replay([tmp_path / "round1.jsonl"])
    for picture, moment in moments.items():
        replay_picture(picture, again, moment)
    assert again.told == live.told[: len(moments)]
    assert result.total > 0
    assert any(level == 2 and score and attempts for level, score, _, attempts, _ in again.told)

    [(picture, moment)] = moments_to_replay([tmp_path], attempt=2, shot=2).items()
    replay_picture(picture, one, moment)
    assert one.told == [live.told[list(moments).index(picture)]]
    with pytest.raises(InputError, match="--attempt 99"):
        moments_to_replay([tmp_path], attempt=99)

"""The fault benchmark excuses no loss that a prompt client could have made good."""

import pytest

from arena.round_state import Team, Win
from benchmarks.faults.rounds import LOST, MISSED, TOO_LATE, Report
from client import events


@pytest.mark.parametrize(
    ("dropped", "replays", "reason"),
    [(15, [], LOST), (55, [], TOO_LATE), (40, [50], MISSED), (15, [55], LOST), (15, [25, 40], MISSED)],
)
def test_a_replay_is_charged_only_the_time_that_it_should_take(dropped, replays, reason):
    team = Team(1, None, 60, [0], started=0, unrecorded_wins=[Win(dropped, 1, 9000)])
    timeline = [(at, it) for at in (5, *replays) for it in (events.Loaded(1, (0,)), events.Shot(None, False))]
    assert Report(None, [team], {}, timeline, [], [], 0, []).missing_wins() == {1: reason}

import json
import sys
import threading
from dataclasses import replace

import pytest

from arena.level_files import Deception
from arena.rounds import levels_for_round
from fowlplay.cli.run_tournament import run_tournament
from lab.compare import dispatcher
from lab.compare.bouts import Bout, BoutResult, Entrant
from lab.compare.dispatcher import Dispatcher
from lab.compare.formats import Plan, bracket, league
from lab.compare.restarts import play_bout
from lab.compare.results import ResultStore, folder_for
from lab.shots.recorded import read_shots
from world.errors import InputError


@pytest.fixture
def plan(lone_pig, safe_pig):
    return Plan([lone_pig, safe_pig], minutes=1, variation=0, patience=30)


def test_a_rival_is_not_handed_the_brokers_password(plan, tmp_path, monkeypatch):
    for name in ("FOWLPLAY_MQTT_PASSWORD", "FOWLPLAY_PLAY_MQTT"):
        monkeypatch.setenv(name, "s3cret")
    monkeypatch.setenv("RIVALS_OWN", "passed on")
    (script := tmp_path / "env.py").write_text("import os; print(list(os.environ.values())); exit(1)")
    [bout] = plan.bouts([Entrant("nosy", f'"{sys.executable}" "{script}" {{port}}')])
    play_bout(bout, tmp_path / "log", lambda seconds: None)
    printed = (tmp_path / "log").read_text()
    assert ("passed on" in printed, "s3cret" in printed) == (True, False)


def test_results_are_kept_until_the_bout_or_the_clients_file_changes(plan, tmp_path):
    (tmp_path / "rival.py").touch()
    [bout] = plan.bouts([Entrant("one", f"python {tmp_path / 'rival.py'}")])
    store = ResultStore(tmp_path)
    assert store.load(bout) is None
    store.save(bout, played := BoutResult(entrant="one", scores=(1, 0), shots=1, game_seconds=60))
    assert store.load(bout) == played
    assert not any(
        store.load(replace(bout, **change))
        for change in ({"seed": 2}, {"patience": 5}, {"levels": plan.levels[:1]})
    )
    store.log_of(bout).with_suffix(".json").write_text('{"version": 2}')
    with pytest.raises(InputError, match="newer fowlplay"):
        store.load(bout)
    (tmp_path / "rival.py").write_text("changed")
    assert store.load(replace(bout)) is None


def test_a_result_from_before_restarts_were_counted_still_opens(plan, tmp_path):
    [bout] = plan.bouts([Entrant("one", "java")])
    store = ResultStore(tmp_path)
    store.log_of(bout).with_suffix(".json").write_text(
        '{"version":1,"entrant":"one","scores":[7,0],"shots":2,"game_seconds":9,"trouble":null,"mistakes":{}}'
    )
    results = league(plan, [bout.entrant], lambda bouts: list(map(store.load, bouts))).as_json()
    assert (results["totals"], results["restarts"]) == ({"one": 7}, {"one": 0})


def test_cores_and_thinking_are_part_of_our_agents_bouts_only(plan):
    def fingerprints(plan):
        return [bout.fingerprint for bout in plan.bouts([Entrant("naive"), Entrant("rival", "java")])]

    before, with_cores = fingerprints(plan), fingerprints(replace(plan, cores_each=2))
    ours, rivals = zip(before, with_cores, fingerprints(replace(plan, thinking=3)), strict=True)
    assert (len(set(ours)), len(set(rivals))) == (3, 1)


@pytest.mark.parametrize(
    ("command", "wished", "cores_each", "at_once"),
    [
        (None, None, 1, 4),
        ("{port}", None, 1, 4),
        (None, 2, 2, 2),
        (None, 3, 3, 1),
        ("java", None, 4, 1),
        ("java", 1, 1, 1),
    ],
)
def test_bouts_share_four_cores_equally(plan, monkeypatch, command, wished, cores_each, at_once):
    together, running, crowds = threading.Barrier(at_once, timeout=30), set(), []

    def play(bout, log, on_progress):
        running.add(bout.seed)
        together.wait()
        threading.Event().wait(0.01)
        crowds.append(len(running))
        running.remove(bout.seed)
        return bout.unplayed()

    monkeypatch.setattr(dispatcher, "play_bout", play)
    monkeypatch.setattr(dispatcher, "usable_cores", lambda limit: 4)
    bouts = list(replace(plan, rounds=4, cores_each=cores_each).bouts([Entrant("naive", command)]))
    assert Dispatcher().cores_each(bouts, wished) == cores_each
    assert len(list(Dispatcher().play_all(bouts, str, print))) == 4
    assert max(crowds) == at_once
    with pytest.raises(InputError, match="--cores-each 5"):
        Dispatcher().cores_each(bouts, 5)


def test_only_an_unfinished_tournament_is_resumed(plan, tmp_path):
    bouts = [bout.fingerprint for bout in plan.bouts([Entrant("naive")])]
    first = folder_for(bouts, tmp_path)
    ResultStore(first)
    assert folder_for(bouts, tmp_path) == first
    (first / "results.json").touch()
    assert folder_for(bouts, tmp_path) != first


def by_name(bout: Bout):
    """Entrant "n" scores n on each level, but "1" is the best after the first round."""
    score = 100 if bout.entrant.name == "1" and bout.seed > 1 else int(bout.entrant.name)
    return BoutResult(entrant=bout.entrant.name, scores=(score,) * len(bout.levels), shots=1, game_seconds=60)


def test_a_bracket_sends_on_two_of_each_group_and_plays_each_stage_anew(plan):
    tables = bracket(
        plan, [Entrant(str(number)) for number in range(1, 9)], lambda bouts: list(map(by_name, bouts))
    )
    rankings = ["".join(entrant.name for entrant in table.ranking) for table in tables]
    assert rankings == ["87654321", "1854", "7632", "1876", "18"]


def test_the_interval_and_the_split_by_sort_of_level(lone_pig):
    sly = lone_pig.model_copy(update={"deception": Deception.BOUNCE})

    def play(bout):
        return BoutResult(entrant="a", scores=(10 * bout.seed, 30, 0), shots=1, game_seconds=60)

    table = league(
        Plan([lone_pig, lone_pig.model_copy(), sly], rounds=2),
        [Entrant("a")],
        lambda bouts: list(map(play, bouts)),
    )
    [row] = table.rows
    # The levels' means, 15, 30 and 0, have a standard error of 8.66, and t(2) is 4.303.
    assert (row.total, table.interval(row)) == (45, (0, 157))
    assert (table.cleared(row, deceptive=False), table.cleared(row, deceptive=True)) == ((4, 4), (0, 2))


def test_a_recorded_tournament_of_one_level_has_a_leader_but_no_winner(lone_pig, tmp_path):
    plan = Plan([lone_pig], minutes=1, record=tmp_path / "kept")
    run_tournament(plan, ["naive"], ["absent=exit 1 {port}"], False, tmp_path / "out", as_json=True)
    results = json.loads((tmp_path / "out/results.json").read_text())
    assert (results["leader"], results["winner"]) == ("naive", None)
    assert results["differences"][0]["mean"] == results["totals"]["naive"] > 0
    assert len(read_shots(tmp_path / "kept/naive_seed-1")) == results["shots"]["naive"]


def test_a_large_set_is_played_eight_at_a_time():
    assert levels_for_round(range(21), 2) == range(21)
    assert [levels_for_round(range(24), seed)[::7] for seed in (None, 1, 2, 4)] == [
        [0, 7],
        [0, 7],
        [8, 15],
        [0, 7],
    ]


@pytest.mark.parametrize(
    ("agents", "rivals", "cause"),
    [
        ([], [], "needs an --agent"),
        ([], ["java"], "NAME=COMMAND"),
        (["ber"], ["ber=x"], "two entrants"),
        (["x"], [], "unknown agent"),
    ],
)
def test_a_mistake_is_named_before_anything_is_played(plan, tmp_path, agents, rivals, cause):
    with pytest.raises(InputError, match=cause):
        run_tournament(plan, agents, rivals, False, tmp_path / "out", as_json=False)
    assert not (tmp_path / "out").exists()

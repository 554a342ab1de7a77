import json

import pytest

from benchmarks.gvgai import budgets, experiment
from benchmarks.gvgai.__main__ import main
from benchmarks.gvgai.matches import GAMES, Fixture, play
from lab.workers import Mapper
from learner.bandits.matches import Context, Match
from learner.store.experience import Experience

# The swimmer cannot leave its row and is soon bitten, which keeps the matches short.
LAYOUTS = {"camelRace": "wwwwww\nwA..gw\nwwwwww", "crossfire": "wwwww\nwAtgw\nwwwww", "jaws": "A3"}


@pytest.fixture
def levels(tmp_path):
    for game, layout in LAYOUTS.items():
        for level in range(5):
            (tmp_path / f"{game}_lvl{level}.txt").write_text(layout)
    return tmp_path


def test_the_experiment_ends_with_json_and_goes_on_from_its_stored_matches(levels, capsys, monkeypatch):
    options = {"quick": True, "out": levels / "out", "cores": 1, "training": 3}
    main(levels, test=5, **options)
    rates = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert {game: list(it) for game, it in rates.items()} == {game: ["base", "meta"] for game in GAMES}
    assert (rates["camelRace"]["base"], rates["jaws"]["meta"]) == (1, 0)
    assert (levels / "out" / "learning-curves.png").read_bytes().startswith(b"\x89PNG")
    stores = [Experience(path.parent) for path in (levels / "out").rglob("experience.sqlite")]
    assert sorted(len(store.matches()) for store in stores) == [9, 15, 15]

    played = []
    monkeypatch.setattr(experiment, "play", lambda fixture: played.append(fixture) or play(fixture))
    monkeypatch.setattr("benchmarks.gvgai.report.draw_curves", lambda *_: None)
    main(levels, test=6, **options)
    assert [fixture.game for fixture in played] == [*GAMES, *GAMES]


def test_the_test_plays_what_training_taught_on_seeds_of_its_own(levels, monkeypatch):
    fixtures = []

    def won_by_macros_alone(fixture):
        fixtures.append(fixture)
        won = fixture.settings["macro_length"] == 5
        return Match(Context(fixture.game), fixture.settings, won, 0, won, 1)

    monkeypatch.setattr(experiment, "play", won_by_macros_alone)
    plan = experiment.Plan(training=20, test=2, runs=1)
    results = experiment.Experiment(plan, levels, levels / "out", Mapper(cores=1)).run(print)
    assert ({it.won for it in results.base}, {it.won for it in results.tests[0]}) == ({False}, {True})
    assert len({fixture.seed for fixture in fixtures}) == len(fixtures)


def test_a_larger_budget_gives_more_iterations(levels, capsys):
    budgets.main(levels, [30, 300], game="camelRace", matches=5, cores=1)
    _, small, large = (line.split() for line in capsys.readouterr().out.splitlines())
    assert (small[0], large[0]) == ("30", "300")
    assert float(large[-1]) > 5 * float(small[-1])


def test_a_missing_level_is_named_before_anything_is_played(levels):
    (levels / "jaws_lvl4.txt").unlink()
    with pytest.raises(SystemExit, match=r"jaws_lvl4\.txt"):
        main(levels, out=levels / "out")
    assert not (levels / "out").exists()


def test_the_heuristic_with_macro_actions_wins_a_real_race_that_the_base_agent_loses(shared):
    for settings, won in (({}, False), ({"heuristic": "on", "macro_length": 5}, True)):
        fixture = Fixture(shared / "gvgai-levels", "camelRace", 2, settings, "test")
        assert play(fixture).won == won

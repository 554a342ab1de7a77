import math
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from learner.bandits.matches import Context, Match
from learner.ber import weights
from learner.ber.ensemble import MODELS, Ensemble, Observation
from learner.ber.weights import SHIPPED, load_weights, save_weights
from learner.store.database import VERSION
from learner.store.experience import Experience
from planner.ber.targets import Features
from planner.ber.tree import Kind
from world.errors import InputError
from world.scene import Bird

MODEL = (Bird.BLUE, Kind.ROLLING_STONE)
MATCH = Match(Context("birds", "3", (0.5, 2.0)), {"macro_length": 2}, True, 41_000, 0.8, 120.5)


def observation(points, shot_id=""):
    return Observation(*MODEL, Features(200, points / 3, 0.3), points, shot_id)


def test_a_observation_changes_its_own_model_only_and_lowers_its_bonus():
    ensemble = Ensemble()
    for points in (100, 200, 300):
        ensemble.learn(observation(points))
    ensemble.learn(Observation(Bird.BLUE, Kind.ICE, Features(1, 1, 1), 5))
    assert {model for model in MODELS if ensemble.regressors[model].count} == {MODEL, (Bird.BLUE, Kind.ICE)}
    assert ensemble.exploration_bonus(*MODEL) == pytest.approx(3000 * math.sqrt(2 * math.log(4) / 3))
    assert ensemble.exploration_bonus(Bird.RED, Kind.PIG) == math.inf


def test_saving_in_between_changes_nothing_that_is_learnt(tmp_path):
    unbroken = Ensemble()
    for points in (4000, 9000, 700):
        unbroken.learn(observation(points, f"shot {points}"))
    unbroken.fit_precisions()
    save_weights(unbroken, tmp_path / "weights.npz")
    resumed = load_weights(tmp_path / "weights.npz")
    for ensemble in (unbroken, resumed):
        ensemble.learn(observation(12000))
    assert (resumed.precisions, resumed.shot_ids, resumed.shots) == (
        unbroken.precisions,
        unbroken.shot_ids,
        4,
    )
    for moment in ("mean", "covariance"):
        both = (getattr(it.regressors[MODEL], moment)(it.precisions) for it in (unbroken, resumed))
        np.testing.assert_array_equal(*both)


def test_all_35_shipped_models_are_trained():
    counts = [regressor.count for regressor in load_weights(SHIPPED).regressors.values()]
    assert len(counts) == 35
    assert min(counts) >= 30


@pytest.mark.parametrize("content", [b"", b"not weights", SHIPPED.read_bytes()[:5000]], ids=len)
def test_damaged_weights_are_refused_by_name(tmp_path, content):
    (tmp_path / "bad.npz").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.npz"):
        load_weights(tmp_path / "bad.npz")


def test_newer_files_are_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(weights, "VERSION", weights.VERSION + 1)
        save_weights(Ensemble(), tmp_path / "new.npz")
    with pytest.raises(InputError, match="newer"):
        load_weights(tmp_path / "new.npz")
    with closing(sqlite3.connect(tmp_path / "experience.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {VERSION + 1}")
    with pytest.raises(InputError, match="newer"):
        Experience(tmp_path).ensemble()


def test_a_remembered_shot_counts_once_even_after_it_is_trained_into_the_weights(tmp_path):
    experience = Experience(tmp_path / "new folder")
    shipped = experience.ensemble().shots
    experience.remember(observation(5000, "a"))
    experience.save(experience.ensemble(), experience.physics())
    experience.remember(observation(6000, "b"))
    assert Experience(tmp_path / "new folder").ensemble().shots == shipped + 2


def query(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_a_version_1_file_is_called_too_old(tmp_path):
    query(tmp_path / "experience.sqlite", "CREATE TABLE shots (id TEXT PRIMARY KEY)")
    query(tmp_path / "experience.sqlite", "PRAGMA user_version = 1")
    with pytest.raises(InputError, match="version 1, which is too old"):
        Experience(tmp_path).ensemble()


WRITER = """
import sys
from pathlib import Path
from learner.store.database import Database

print(flush=True)
for line in sys.stdin:
    database = Database(Path(line.strip()))
    for number in range(5):
        database.add("matches", None, "", sys.argv[1], str(number), "[]", "{}", 1, 0, 0, 0)
        assert len(database.read("matches", lambda *row: row)) > number
    print(flush=True)
"""


def test_two_processes_can_create_and_write_at_once(tmp_path):
    folders = [tmp_path / str(number) for number in range(6)]
    for folder in folders[3:]:
        Experience(folder).remember(observation(5000, "a"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-c", WRITER, "one"], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", WRITER, "two"], **pipes) as two,
    ):
        for folder in folders:
            assert one.stdout.readline() == two.stdout.readline() == "\n"
            for writer in (one, two):
                print(folder / "experience.sqlite", file=writer.stdin, flush=True)
        assert one.stdout.readline() == two.stdout.readline() == "\n"
    assert one.returncode == two.returncode == 0
    for folder in folders:
        written = sorted(match.context[:2] for match in Experience(folder).matches())
        assert written == [(game, str(number)) for game in ("one", "two") for number in range(5)]


DAMAGES = {
    "text": lambda path: path.write_text("not a database"),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "last page wiped": lambda path: path.write_bytes(path.read_bytes()[:-4096] + bytes(4096)),
    "table missing": lambda path: query(path, "DROP TABLE shots"),
    "not ours": lambda path: query(path, "PRAGMA user_version = 0"),
    "older": lambda path: query(path, "PRAGMA user_version = 1"),
    "newer": lambda path: query(path, f"PRAGMA user_version = {VERSION + 1}"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_older_or_newer_store_is_refused_by_name_and_left_untouched(tmp_path, damage):
    path = tmp_path / "experience.sqlite"
    Experience(tmp_path).remember(observation(5000, "a"))
    DAMAGES[damage](path)
    content, experience = path.read_bytes(), Experience(tmp_path)
    for use in (
        experience.matches,
        lambda: experience.remember(observation(1)),
        lambda: experience.remember_match(MATCH),
    ):
        with pytest.raises(InputError, match=r"experience\.sqlite"):
            use()
    assert path.read_bytes() == content
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "change",
    [
        "shots SET bird = 'pink'",
        "shots SET points = NULL",
        "matches SET settings = '{'",
        "matches SET reward = 'x'",
    ],
)
def test_a_row_that_makes_no_sense_is_refused_by_name(tmp_path, change):
    experience = Experience(tmp_path)
    experience.remember(observation(5000, "a"))
    experience.remember_match(MATCH)
    query(tmp_path / "experience.sqlite", f"UPDATE {change}")
    with pytest.raises(InputError, match=r"experience\.sqlite: a row"):
        experience.prepare_to_save()

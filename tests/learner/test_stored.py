import math
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from learner import weights
from learner.ensemble import MODELS, Ensemble, Lesson
from learner.experience import Experience
from learner.weights import SHIPPED, load_weights, save_weights
from planner.targets import Features
from planner.tree import Kind
from world.errors import InputError
from world.scene import Bird

MODEL = (Bird.BLUE, Kind.ROLLING_STONE)


def lesson(points, shot_id=""):
    return Lesson(*MODEL, Features(200, points / 3, 0.3), points, shot_id)


def test_a_lesson_changes_its_own_model_only_and_lowers_its_bonus():
    ensemble = Ensemble()
    for points in (100, 200, 300):
        ensemble.learn(lesson(points))
    ensemble.learn(Lesson(Bird.BLUE, Kind.ICE, Features(1, 1, 1), 5))
    assert {model for model in MODELS if ensemble.regressors[model].count} == {MODEL, (Bird.BLUE, Kind.ICE)}
    assert ensemble.exploration_bonus(*MODEL) == pytest.approx(3000 * math.sqrt(2 * math.log(4) / 3))
    assert ensemble.exploration_bonus(Bird.RED, Kind.PIG) == math.inf


def test_saving_in_between_changes_nothing_that_is_learnt(tmp_path):
    unbroken = Ensemble()
    for points in (4000, 9000, 700):
        unbroken.learn(lesson(points, f"shot {points}"))
    unbroken.fit_precisions()
    save_weights(unbroken, tmp_path / "weights.npz")
    resumed = load_weights(tmp_path / "weights.npz")
    for ensemble in (unbroken, resumed):
        ensemble.learn(lesson(12000))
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
        patch.setattr(weights, "VERSION", 2)
        save_weights(Ensemble(), tmp_path / "new.npz")
    with pytest.raises(InputError, match="newer"):
        load_weights(tmp_path / "new.npz")
    with closing(sqlite3.connect(tmp_path / "experience.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer"):
        Experience(tmp_path).ensemble()


def test_a_remembered_shot_counts_once_even_after_it_is_trained_into_the_weights(tmp_path):
    experience = Experience(tmp_path / "new folder")
    shipped = experience.ensemble().shots
    experience.remember(lesson(5000, "a"))
    experience.save(experience.ensemble(), experience.physics())
    experience.remember(lesson(6000, "b"))
    assert Experience(tmp_path / "new folder").ensemble().shots == shipped + 2

from itertools import islice

import platformdirs

from fowlplay import Experience, FittedAim, WorldModel
from lab.doctor import examine
from learner.ber.ensemble import Ensemble
from world.tuning import shipped_physics, with_constants

TRAINED = with_constants(shipped_physics(), {"flight.speed": 23.5})


def findings():
    return {it.check: it for it in islice(examine("naive", None, 0), 7)}


def test_it_says_which_weights_and_physics_are_in_use():
    before = findings()
    assert all(before[it].detail.startswith("shipped") for it in ("weights", "constants"))
    Experience().save(Ensemble(), TRAINED)
    after = findings()
    assert f"{Experience().folder / 'weights.npz'}: 0 shots" in after["weights"].detail
    assert f"{Experience().folder / 'physics.json'}: 1 constants differ" in after["constants"].detail
    assert after["data folder"].ok


def test_a_missing_data_folder_fails_only_if_it_was_named(monkeypatch, tmp_path):
    named = findings()["data folder"]
    monkeypatch.delenv("FOWLPLAY_DATA")
    monkeypatch.setattr(platformdirs, "user_data_dir", lambda name: str(tmp_path / name))
    usual = findings()["data folder"]
    assert (named.ok, usual.ok) == (False, True)
    assert all("does not exist" in it.detail for it in (named, usual))


def test_the_model_and_the_aim_take_the_physics_in_use(lone_pig):
    assert WorldModel().physics == shipped_physics()
    Experience().save(Ensemble(), TRAINED)
    assert (WorldModel().physics, FittedAim(lone_pig.scene).flight) == (TRAINED, TRAINED.flight)

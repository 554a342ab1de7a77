import copy
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from arena.art import draw_play
from client.round.drag import drag_for
from lab.shots.recorded import read_shots
from lab.train import ber
from learner.ber.ensemble import Ensemble, Observation
from learner.ber.weights import save_weights
from learner.store.experience import Experience
from planner.aim.plain import plain_shot
from planner.ber.targets import Features
from planner.ber.tree import Kind
from vision.sight import see
from world.scene import Bird
from world.tuning import save_physics, shipped_physics, with_constants

RELEASE = Path(__file__).parents[2] / "promises/release"


@pytest.fixture
def train(run_main, capsys, monkeypatch):

    def train(line):
        assert not run_main("train", *line.split(), "--cores", 1, "--seed", 1, "--json")
        return json.loads(capsys.readouterr().out)

    return train


@pytest.fixture
def table(lone_pig, tmp_path):
    """Writes a table of shots at the pig, and their picture: our drawing, with the game's fringe of grass."""

    def table(name, cell, points, is_real=True):
        picture, path = draw_play(lone_pig.scene, 0).copy(), tmp_path / name
        if is_real:
            picture[387:389, :, 1] = 40 + 30 * (np.arange(840) % 3)
        (path.parent / cell).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(path.parent / cell)
        scene = see(picture).scene
        drag = drag_for(plain_shot(scene), scene)
        rows = [f"{cell},{drag.x},{drag.y},{drag.dx},{drag.dy},0,{it}" for it in points]
        path.write_text("\n".join(["before,x,y,dx,dy,tap_ms,points", *rows]))
        return path

    return table


def test_shots_of_the_arena_train_the_practice_folder_alone(train, table):
    table("arena.csv", "arena.png", [9000] * 4, is_real=False)
    shipped, practice = Experience().ensemble().shots, Experience(Experience().folder / "practice")
    assert train("--from arena.csv")["practice_shots"] == 4
    assert list(Experience().folder.iterdir()) == [practice.folder]
    assert practice.ensemble().shots == shipped + 4

    table("real.csv", "real.png", [9000] * 3)
    done = train("--from arena.csv real.csv")
    assert (done["new_shots"], done["practice_shots"]) == (3, 0)
    assert (Experience().ensemble().shots, practice.ensemble().shots) == (shipped + 3, shipped + 4)


def test_old_rows_move_to_practice_once_their_recording_shows_the_arena(train, tmp_path):
    shipped = Experience().ensemble().shots
    Experience().folder.mkdir()
    shutil.copy(RELEASE / "data/experience.sqlite", Experience().folder)
    shutil.copytree(RELEASE / "recording", tmp_path / "old")
    assert train("--from old/round1.jsonl --out other")["shots"] == shipped + 1
    assert Experience().ensemble().shots == shipped + 3
    train("--from old")
    assert Experience().ensemble().shots == shipped
    assert Experience(Experience().folder / "practice").ensemble().shots == shipped + 3


def test_weights_that_predict_no_better_are_not_kept(train, table):
    table("first.csv", "a.png", [5000] * 4)
    assert train("--blank --from first.csv --out team")["shots"] == 4
    table("wild.csv", "a.png", [0, 10_000])
    done = train("--from wild.csv --out team")
    assert (done["new_shots"], done["learnt_shots"], done["shots"]) == (2, 0, 4)
    assert train("--from wild.csv --out team")["new_shots"] == 0


def test_a_second_training_goes_on_from_the_first(train, run_main):
    assert train("--blank --local-shots 3 --out team")["shots"] == 3
    physics = with_constants(shipped_physics(), {"flight.speed": 23.5})
    save_physics(physics, Path("team/physics.json"))
    assert train("--local-shots 2 --out team")["shots"] == 5
    assert "holds a training" in run_main("train", "--blank", "--out", "team")
    team = Experience(Path("team"))
    assert (team.ensemble().shots, team.physics()) == (5, physics)


def test_a_shot_counts_once_its_picture_is_mended(train, table, run_main):
    table("good.csv", "good.png", [100])
    table("bad.csv", "bad.png", [9000, 9010])
    Image.new("RGB", (840, 480), "purple").save("bad.png")
    assert "bad.png" in run_main("train", "--from", "bad.csv")
    done = train("--blank --from good.csv bad.csv --out team")
    assert (done["shots"], len(done["unread"])) == (1, 2)
    table("bad.csv", "bad.png", [9000, 9010])
    assert train("--from good.csv bad.csv --out team")["shots"] == 3


def test_a_shot_that_an_earlier_release_marked_but_never_learnt_counts(train, table):
    shots = read_shots(table("shots.csv", "a.png", [9000, 9010]))
    save_weights(Ensemble(given_ids={it.former_ids[0] for it in shots}), Path("data/weights.npz"))
    assert train("--from shots.csv")["shots"] == 2


def test_rows_count_once_wherever_the_table_and_its_pictures_are_moved(train, table):
    table("shots.csv", "a.png", [9000, 9010])
    assert train("--blank --from shots.csv --out team")["shots"] == 2
    table("moved/shots.csv", "pictures/b.bmp", [9000, 9010])
    done = train("--from moved/shots.csv --out team")
    assert (done["new_shots"], done["shots"]) == (0, 2)


def test_rows_that_an_earlier_release_learnt_are_known_again(train, table):
    ids = {it.former_ids[0] for it in read_shots(table("old/shots.csv", "pictures/a.png", [9000, 9000]))}
    save_weights(Ensemble(shot_ids=ids, given_ids=ids), Path("team/weights.npz"))
    for cell in ("old/pictures/a.png", "renamed.png"):
        table("shots.csv", cell, [9000, 9000])
        assert train("--from shots.csv --out team")["new_shots"] == 0


def test_the_shipped_weights_know_their_screenshots(train, real_game, tmp_path):
    for picture in sorted(real_game.glob("other-levels/*.png"))[:6]:
        shutil.copy(picture, tmp_path)
    assert train("--from . --blank --out blank")["shots"] > 0
    assert train("--from .")["new_shots"] == 0


def shot_for(points, name="", distance=50):
    return Observation(Bird.RED, Kind.PIG, Features(100, 0, distance), points, name)


@pytest.mark.parametrize(("simulated", "learnt"), [(60_000, 0), (0, 200)])
def test_local_play_is_kept_only_if_it_does_no_harm_to_real_shots(train, monkeypatch, simulated, learnt):
    monkeypatch.setattr(ber, "_self_play", lambda *_: [shot_for(simulated)] * 200)
    for number in range(3):
        Experience().remember(shot_for(0, f"real {number}"))
    assert train("--local-shots 200")["learnt_shots"] == learnt
    assert Experience().weights_path.exists() == bool(learnt)


def test_a_real_shot_is_predicted_as_if_it_had_been_left_out():
    without, shot = Ensemble(), shot_for(9000, "real")
    for distance in range(5):
        without.learn(shot_for(1000 * distance, distance=30 * distance))
    learnt = copy.deepcopy(without)
    learnt.learn(shot)
    assert ber.squared_error(learnt, [shot]) == pytest.approx(ber.squared_error(without, [shot]))

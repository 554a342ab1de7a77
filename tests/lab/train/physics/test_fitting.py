import random
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from lab.levels.site import Site
from lab.shots.attempts import read_attempts
from lab.shots.films import Film, errors_of_moved
from lab.shots.inferred import infer_shots
from lab.shots.predict import predict_by_simulation
from lab.shots.recorded import RecordedShot, read_shots
from lab.shots.seen import SeenShot, see_shots
from lab.train import physics as fitting
from lab.train.physics import collisions, fit_physics, refit_flight, taps, trails
from lab.train.physics.loss import Example
from lab.workers import Mapper
from learner.ber.correction import Correction, SimulatedShot
from protocol.messages import Drag
from vision.pictures import load_picture
from vision.sight import Sight, see
from world.constants import Flight, Physics
from world.flight import Shot, path_of
from world.forecast import Forecast, WorldModel
from world.physics import Simulation
from world.scene import Bird, Material, Page
from world.tuning import shipped_physics, with_constants

ONE_CORE = Mapper(cores=1)


def played(physics, count):
    """Shots at a wall, as a recording of a game with those physics would give them."""
    site, chance = Site(), random.Random(0)
    site.put("1x10", 12, 0, Material.STONE, upright=True)
    site.put("small pig", 50, 0)
    scene = site.scene([Bird.RED])
    for _ in range(count):
        shot = Shot(chance.uniform(-0.05, 0.05))
        with Simulation(scene, physics) as simulation:
            simulation.play(Bird.RED, shot)
            after = replace(scene, bodies=tuple(simulation.bodies().values()))
            recorded = RecordedShot(Path("wall.png"), Drag(0, 0, 0, 0), simulation.points)
        trail = scene.camera.to_pixels(path_of(scene.pivot, Bird.RED, shot, physics.flight))
        yield SeenShot(
            recorded, scene, Bird.RED, shot, Sight(Page.PLAYING, 0, after, tuple(map(tuple, trail)))
        )


def test_the_fit_finds_a_game_in_which_stone_is_lighter():
    true = with_constants(Physics(), {"substances.stone.density": 2})
    examples = [Example.of_shot(it) for it in played(true, 10)]

    def error(physics):
        return sum(it.misfit(WorldModel(physics), seed) for seed, it in enumerate(examples))

    fitted = collisions.fit_collisions(Physics(), examples, ONE_CORE, generations=4)
    assert error(fitted) < 0.6 * error(Physics())
    assert (fitted.tnt_blast, fitted.breeds[Bird.BLUE].damage) == (
        Physics().tnt_blast,
        Physics().breeds[Bird.BLUE].damage,
    )
    assert collisions.fit_collisions(Physics(), examples, ONE_CORE) == Physics()


@pytest.mark.parametrize(
    ("name", "lossless"),
    [("a.png", True), ("a.BMP", True), ("a.webp", True), ("a.webp", False), ("a.JPG", False)],
)
def test_collisions_are_fitted_to_lossless_pictures_of_any_format(tmp_path, name, lossless):
    Image.new("RGB", (8, 8)).save(tmp_path / name, lossless=lossless)
    (seen,) = played(Physics(), 1)
    seen = replace(seen, recorded=replace(seen.recorded, picture=tmp_path / name))
    assert len(fitting.examples_of([seen])) == lossless


def test_whole_attempts_are_read_without_their_bonus(real_game):
    attempts = read_attempts(real_game / "attempts.csv")
    assert next(it for it in attempts if it.number == 10).scores == (5320, 34750, 45930)
    assert all(list(it.scores) == sorted(it.scores) for it in attempts if "grand" in it.level)
    assert sum(Example.of_attempt(it).has_blast for it in attempts) > 80


def test_a_film_is_simulated_from_its_own_frames(real_game):
    film = Film.read(real_game / "films/level-02", Bird.RED, shipped_physics().flight)
    assert (film.last_free_frame, film.gap) == (4, pytest.approx(0.12, abs=0.02))
    with Simulation(film.scene) as simulation:
        simulation.launch(Bird.RED, film.shot)
        simulation.run(film.time_of(8))
        assert simulation.pigs_left == 3
    later = see(load_picture(film.frames[15])).scene
    assert max(errors_of_moved(film.scene, later, later.bodies)) == 0
    assert min(errors_of_moved(film.scene, later, film.scene.bodies)) > 0.3


def test_the_flight_is_fitted_to_trails_and_left_alone_without_enough_true_ones():
    true = replace(Flight(), speed=Flight().speed + 0.3)
    fitted = refit_flight(Flight(), list(played(Physics(true), 40)), ONE_CORE)
    assert fitted.speed == pytest.approx(true.speed, abs=0.1)
    assert refit_flight(true, list(played(Physics(), 3)), ONE_CORE) == true
    strays = [replace(seen, shot=Shot(0.8)) for seen in played(Physics(), 40)]
    assert refit_flight(true, strays, ONE_CORE) == true


def test_a_flight_that_suits_only_the_level_that_it_was_fitted_to_is_dropped():
    faster, right = Physics(replace(Flight(), speed=Flight().speed + 0.3)), Physics()
    shots = [*played(faster, 10), *played(right, 30)]
    assert trails.fit_free_flight(Flight(), trails.find_trails(Flight(), shots)) != Flight()
    assert refit_flight(Flight(), shots, ONE_CORE) == Flight()


@pytest.mark.parametrize("is_better", [True, False])
def test_collisions_are_judged_by_shots_that_the_fit_did_not_see(monkeypatch, is_better):
    true, wrong = with_constants(Physics(), {"bird_blow": 2.4}), Physics()
    start, fitted = (wrong, true) if is_better else (true, wrong)
    shots, given = list(played(true, 24)), []
    monkeypatch.setattr(fitting, "fit_collisions", lambda _, known, *more: given.extend(known) or fitted)
    assert fit_physics(start, shots, ONE_CORE, 1, 0) == true
    assert len(given) == 18


def test_a_tap_delay_that_scatters_about_the_known_one_is_dropped(monkeypatch):
    def refitted(offsets):
        found = [taps.Tap(Bird.RED, Flight().tap_delay + it, None, None) for it in offsets]
        assert taps.fit_delay(Flight(), found) != Flight()
        monkeypatch.setattr(taps, "find_taps", lambda *_: found)
        return refit_flight(Flight(), [], ONE_CORE).tap_delay - Flight().tap_delay

    assert refitted([-0.05] * 11 + [0.05] * 13) == 0
    assert refitted([0.04, 0.05, 0.06] * 8) == pytest.approx(0.05)


def test_the_blue_split_is_found_in_real_pictures(real_game):
    recorded = [it for it in read_shots(real_game / "shots.csv") if it.picture.name == "10-1.png"][:70]
    shots = see_shots(recorded, ONE_CORE, with_after=True)
    start = replace(shipped_physics().flight, blue_kick=3, blue_gap=0.6, tap_delay=0)
    flight = refit_flight(start, shots, ONE_CORE)
    assert (flight.blue_kick, flight.blue_gap) == (pytest.approx(3.5, abs=0.3), pytest.approx(0.48, abs=0.1))
    assert 0.01 < flight.tap_delay < 0.07


def test_a_shot_is_inferred_from_consecutive_real_pictures(real_game):
    shots = list(infer_shots(real_game / "other-levels", shipped_physics().flight))
    assert len(shots) >= 8
    assert all(shot.picture.name[:2] == shot.after.name[:2] and shot.drag.is_allowed for shot in shots)


def test_two_cores_give_what_one_gives():
    shots = list(played(Physics(), 16))
    with Mapper(cores=2) as mapper:
        two, one = (list(predict_by_simulation(shots, Physics(), it, 2)) for it in (mapper, ONE_CORE))
    assert two == one


def test_the_correction_learns_a_birds_error_and_grows_surer():
    red, blue = (SimulatedShot(bird, Forecast(6000, 1000, 1, 0.5, 0), None) for bird in (Bird.RED, Bird.BLUE))
    correction = Correction()
    untaught = correction.estimate(red)
    for _ in range(400):
        correction.learn(red, 9000)
        correction.learn(blue, 6000)
    assert untaught.points == 6000
    assert [correction.estimate(it).points for it in (red, blue)] == pytest.approx([9000, 6000], abs=200)
    assert correction.estimate(red).spread < untaught.spread

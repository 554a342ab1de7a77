"""The commands `predict` and `train`."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import cv2

from client.events import recorder
from fowlplay.cli import terminal
from lab.cluster import connected
from lab.defaults import LOCAL_SHOTS
from lab.shots import predict as predicting
from lab.shots.inferred import infer_shots
from lab.shots.recorded import RecordedShot, read_shots
from lab.shots.seen import see_shots
from lab.workers import Mapper
from learner.ber.ensemble import Ensemble
from learner.ber.predictor import ROLLOUTS
from learner.store.experience import Experience
from world.constants import Physics
from world.errors import InputError
from world.files import files_in
from world.tuning import constants_of


@contextlib.contextmanager
def _workers(cores: int | None, address: str | None = None) -> Iterator[Mapper]:
    def track(items: Iterable[Any], count: int, name: str) -> Iterable[Any]:
        return bar.track(items, count, description=name) if count else items

    cv2.setNumThreads(1)  # jobs that are done here get one core too
    with (
        connected(address) as cluster,
        terminal.progress_bar() as bar,
        Mapper(cores, track, cluster) as mapper,
    ):
        yield mapper


def predict(
    table: Path, model: str, rollouts: int | None, seed: int, cores: int | None, as_json: bool
) -> None:
    recorded, experience = read_shots(table), Experience()
    ensemble, physics = experience.ensemble(), experience.physics()
    with _workers(cores) as mapper:
        shots = see_shots(recorded, mapper)
        fired = [seen for seen in shots if seen]
        if model == "ber":
            predictions = (predicting.predict_by_ber(seen, ensemble) for seen in fired)
        else:
            simulated = predicting.simulate(fired, physics, mapper, rollouts or ROLLOUTS, seed)
            predictions = (
                predicting.predict_by_simulation(*both, physics, ensemble.correction)
                for both in zip(fired, simulated, strict=True)
            )
        for row, seen in enumerate(shots, 1):
            prediction = next(predictions) if seen else {"points": None, "path": []}
            text = f"{prediction['points']:,} points" if seen else "no bird is fired"
            terminal.show({"row": row} | prediction, f"row {row}: {text}", as_json)


def train(
    sources: list[Path],
    local_shots: int | None,
    matches: int,
    generations: int | None,
    blank: bool,
    seed: int | None,
    out: Path | None,
    cores: int | None,
    address: str | None,
    as_json: bool,
) -> None:
    from lab.train import training  # its optimisers are slow to import

    if blank and out is None:
        raise InputError("--blank needs --out, so that the team's trained weights are not lost")
    own, target = Experience(), Experience(out)
    target.prepare_to_save()
    ensemble, start = (Ensemble(), Physics()) if blank else (own.ensemble(), own.physics())
    known = ensemble.shots
    if local_shots is None:
        local_shots = 0 if sources or matches else LOCAL_SHOTS
    with _workers(cores, address) as mapper:
        recorded = [shot for source in sources for shot in _shots_in(source, start)]
        physics = training.train_on_recorded(ensemble, start, recorded, mapper, generations, seed or 0)
        training.train_locally(ensemble, physics, local_shots, seed, mapper)
        if matches:
            training.train_modules(own, target, matches, seed, mapper)
    target.save(ensemble, physics)
    changed = len(constants_of(physics).items() - constants_of(start).items())
    new = ensemble.shots - known
    facts = {"folder": str(target.folder), "new_shots": new, "shots": ensemble.shots, "matches": matches}
    text = f"{target.folder}: {new:,} new shots, {ensemble.shots:,} in all; {changed} constants refitted"
    terminal.show(facts | {"refitted_constants": changed}, text, as_json)


def _shots_in(source: Path, physics: Physics) -> list[RecordedShot]:
    if source.is_dir() and not files_in(source, recorder.SUFFIX):
        return list(infer_shots(source, physics.flight))
    return read_shots(source)

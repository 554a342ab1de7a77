"""Trains a data folder. Shots in the arena go to its practice folder, and never into what competes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lab.train.ber import with_local_play
from lab.train.recorded import Trained, observation_of, train_on_recorded
from lab.train.sources import read_sources
from lab.workers import Mapper
from learner.ber.ensemble import Ensemble
from learner.store.experience import PRACTICE, Experience
from world.constants import Physics
from world.errors import InputError
from world.tuning import differing_constants


@dataclass(frozen=True, slots=True)
class Summary:
    new_shots: int
    """Of the real game, of local play and of the arena."""
    practice_shots: int
    """Those of the arena."""
    learnt_shots: int
    """By how many the weights that compete have grown."""
    shots: int
    refitted_constants: int
    unread: list[str]


def train_folder(
    out: Path | None,
    sources: Sequence[Path],
    local_shots: int,
    mapper: Mapper,
    blank: bool = False,
    generations: int | None = None,
    seed: int | None = None,
) -> Summary:
    """Goes on from what `out` holds, or else from the data folder."""
    own, target = Experience(), Experience(out)
    if blank and (target.weights_path.exists() or target.physics_path.exists()):
        raise InputError(f"{target.folder}: holds a training; go on without --blank, or name another folder")
    target.prepare_to_save()
    physics = Physics() if blank else (target if target.physics_path.exists() else own).physics()
    given = read_sources(sources, physics.flight, mapper)
    # Before 0.2, `play` stored the arena's shots with the real ones. Only their pictures tell them apart.
    practice_ids = {seen.recorded.id for seen in given.practice}
    origin = target if target.weights_path.exists() else own
    start = Trained(Ensemble() if blank else origin.ensemble(practice_ids), physics)
    trained = train_on_recorded(start, given.real, mapper, generations, seed or 0)
    ensemble = trained.ensemble
    if local_shots:
        known = [*([] if blank else origin.real_shots()), *filter(None, map(observation_of, given.real))]
        real = {it.shot_id: it for it in known if it.shot_id not in practice_ids}
        ensemble = with_local_play(ensemble, list(real.values()), trained.physics, local_shots, seed, mapper)
    if out or given.real or ensemble is not trained.ensemble:
        target.save(ensemble, trained.physics)
    practice_shots = 0
    if given.practice:
        practice = Experience(target.folder / PRACTICE)
        practised = train_on_recorded(
            _held_by(practice, start), given.practice, mapper, generations, seed or 0
        )
        practice.save(practised.ensemble, practised.physics)
        target.move_to_practice(practice_ids)
        practice_shots = practised.new_shots
    return Summary(
        trained.new_shots + local_shots + practice_shots,
        practice_shots,
        ensemble.shots - start.ensemble.shots,
        ensemble.shots,
        differing_constants(trained.physics, physics),
        given.unread,
    )


def _held_by(folder: Experience, otherwise: Trained) -> Trained:
    return Trained(
        folder.ensemble() if folder.weights_path.exists() else otherwise.ensemble,
        folder.physics() if folder.physics_path.exists() else otherwise.physics,
    )

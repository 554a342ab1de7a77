"""The shots that `train --from` is given, sorted by what their pictures show."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from client.events import recorder
from lab.shots.inferred import infer_shots
from lab.shots.recorded import RecordedShot, read_shots
from lab.shots.seen import SeenShot, seen_shot, sights_of
from lab.workers import Mapper
from world.constants import Flight
from world.errors import InputError
from world.files import files_in


@dataclass(frozen=True, slots=True)
class GivenShots:
    real: list[SeenShot] = field(default_factory=list)
    practice: list[SeenShot] = field(default_factory=list)
    """Those that were played in our arena."""
    unread: list[str] = field(default_factory=list)
    """For each shot whose picture shows no bird to fire, the file and the reason."""


def read_sources(sources: Sequence[Path], flight: Flight, mapper: Mapper) -> GivenShots:
    """Each shot once, however many sources hold it."""
    recorded: dict[str, RecordedShot] = {}
    for source in sources:
        is_screenshots = source.is_dir() and not files_in(source, recorder.SUFFIX)
        shots = infer_shots(source, flight) if is_screenshots else read_shots(source)
        recorded |= {shot.id: shot for shot in shots if shot.id}
    given, sights = GivenShots(), sights_of(list(recorded.values()), mapper)
    for shot in recorded.values():
        sight = sights[shot.picture]
        if not (sight.scene and sight.scene.bird):
            reason = sight.problem or ("no bird is on the sling" if sight.scene else "it shows no level")
            given.unread.append(f"{shot.picture}: {reason}")
        elif seen := seen_shot(shot, sights):
            (given.real if sight.is_real else given.practice).append(seen)
    if given.unread and len(given.unread) == len(recorded):
        raise InputError(f"the picture of no shot could be read. The first is {given.unread[0]}")
    return given

"""Pictures through vision and an agent, with no server."""

import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from client.agent import THINKING_SECONDS, Agent, Decision, Turn, decide
from client.events import recorder
from client.round.drag import drag_for
from lab.shots.recorded import read_shots
from protocol.messages import Drag
from vision.pictures import find_pictures, load_picture
from vision.sight import Sight, see
from world.camera import Picture
from world.errors import InputError
from world.files import files_in


@dataclass(frozen=True, slots=True)
class Replayed:
    picture: Picture
    sight: Sight
    decision: Decision | None = None
    """None unless a bird is on the sling and a pig in view."""
    drag: Drag | None = None


def replay_picture(path: Path, agent: Agent) -> Replayed:
    picture = load_picture(path)
    sight = see(picture)
    if not (sight.scene and sight.scene.bird and sight.scene.pigs):
        return Replayed(picture, sight)
    try:
        decision = decide(agent, Turn(sight.scene, monotonic() + THINKING_SECONDS))
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise InputError(f"{path}: the agent failed: {error!r} at {frame.filename}:{frame.lineno}") from error
    return Replayed(picture, sight, decision, drag_for(decision.shot, sight.scene))


def pictures_to_replay(paths: Iterable[Path]) -> Iterator[tuple[Path, Drag | None]]:
    """Each picture, with the shot that a recording says was fired from it."""
    for path in paths:
        if path.suffix.lower() == recorder.SUFFIX:
            yield from ((shot.picture, shot.drag) for shot in read_shots(path))
        else:
            is_recording = path.is_dir() and files_in(path, recorder.SUFFIX)
            fired = {shot.picture: shot.drag for shot in read_shots(path)} if is_recording else {}
            yield from ((picture, fired.get(picture)) for picture in find_pictures([path]))

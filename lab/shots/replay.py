"""Pictures through vision and an agent, with no server."""

import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from client.agent import Agent, Decision, decide
from client.events import recorder
from client.round.drag import drag_for
from lab.shots.moments import Moment, moments_of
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


def replay_picture(path: Path, agent: Agent, moment: Moment | None = None) -> Replayed:
    picture = load_picture(path)
    sight = see(picture)
    if not (sight.scene and sight.scene.bird and sight.scene.pigs):
        return Replayed(picture, sight)
    turn = (moment or Moment(path)).turn(sight.scene, sight.score)
    try:
        decision = decide(agent, turn)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise InputError(f"{path}: the agent failed: {error!r} at {frame.filename}:{frame.lineno}") from error
    return Replayed(picture, sight, decision, drag_for(decision.shot, sight.scene))


def moments_to_replay(
    paths: Iterable[Path], attempt: int | None = None, shot: int | None = None
) -> dict[Path, Moment]:
    """By picture. Of a recording's file, only those from which a shot was fired."""
    moments: dict[Path, Moment] = {}
    for path in paths:
        if path.suffix.lower() == recorder.SUFFIX:
            moments |= {it.picture: it for it in moments_of(path) if it.drag}
        else:
            recordings = files_in(path, recorder.SUFFIX) if path.is_dir() else ()
            known = {it.picture: it for recording in recordings for it in moments_of(recording)}
            moments |= {picture: known.get(picture) or Moment(picture) for picture in find_pictures([path])}
    chosen = {
        picture: it
        for picture, it in moments.items()
        if attempt in (None, it.attempt) and shot in (None, it.shot)
    }
    if not chosen and (attempt or shot):
        asked = " ".join(f"--{name} {it}" for name, it in (("attempt", attempt), ("shot", shot)) if it)
        last = max((it.attempt or 0 for it in moments.values()), default=0)
        hint = f"the last attempt with a shot is {last}" if last else "give a recording's file or folder"
        raise InputError(f"no recorded shot fits {asked}; {hint}")
    return chosen

"""The commands `see` and `replay`."""

import contextlib
import math
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from time import perf_counter

from client.agents.loading import load_agent
from client.events import drag_facts
from fowlplay.cli import terminal
from lab.shots.drawing import draw_replayed
from lab.shots.replay import pictures_to_replay, replay_picture
from lab.shots.sights import describe_sight
from vision import sight as vision
from vision.overlay import draw_scene
from vision.pictures import find_pictures, load_picture, save_picture
from world.camera import Picture
from world.errors import InputError

Report = tuple[dict[str, object], str, Callable[[], Picture]]
"""Facts for scripts, a line for people, and a way to draw the overlay."""


def see(paths: list[Path], out: Path | None, as_json: bool) -> None:
    def look(path: Path) -> Report:
        picture = load_picture(path)
        start = perf_counter()
        sight = vision.see(picture)
        facts = describe_sight(sight) | {"ms": round(1000 * (perf_counter() - start), 1)}
        return facts, _summary(sight), lambda: draw_scene(picture, sight)

    _report_each(find_pictures(paths), look, out, as_json)


def replay(
    paths: list[Path],
    agent: str,
    aim: str,
    thinking: float,
    seed: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    fired = dict(pictures_to_replay(paths))
    with contextlib.redirect_stdout(sys.stderr):
        player = load_agent(agent, seed, aim=aim, thinking=thinking)

    def look(path: Path) -> Report:
        with contextlib.redirect_stdout(sys.stderr):
            replayed = replay_picture(path, player)
        drags = {"shot": replayed.drag, "recorded": fired[path]}
        facts: dict[str, object] = {name: drag and drag_facts(drag) for name, drag in drags.items()}
        text = f"no shot ({_summary(replayed.sight)})"
        if decision := replayed.decision:
            text = f"{math.degrees(decision.shot.angle):.1f} degrees, tap {decision.shot.tap:.2f} s"
            if chosen := decision.chosen:
                target = f" at {chosen.candidate.kind}" if chosen.candidate else ""
                text += f",{target} for {chosen.expected_points:,.0f} points"
                text += "" if chosen.gain is None else f" and a gain of {chosen.gain:,.0f}"
        return facts, text, lambda: draw_replayed(replayed, fired[path])

    _report_each(list(fired), look, out, as_json)


def _report_each(
    pictures: Sequence[Path], look: Callable[[Path], Report], out: Path | None, as_json: bool
) -> None:
    """A picture that cannot be read does not stop the rest."""
    overlays = _overlay_paths(pictures, out) if out else {}
    errors = []
    saved: Future[None] | None = None
    # Encoding an overlay takes longer than seeing the next picture, so the two overlap.
    with terminal.progress_bar() as bar, ThreadPoolExecutor(1) as saver:
        for path in bar.track(pictures, description="pictures"):
            try:
                facts, text, draw = look(path)
            except InputError as error:
                errors.append(str(error))
                continue
            terminal.show({"picture": str(path)} | facts, f"{path}: {text}", as_json)
            if saved:
                saved.result()
            if out:
                saved = saver.submit(save_picture, overlays[path], draw())
    if saved:
        saved.result()
    if errors:
        for earlier in errors[:-1]:
            terminal.note(f"fowlplay: {earlier}")
        raise InputError(errors[-1])


def _overlay_paths(pictures: Sequence[Path], out: Path) -> dict[Path, Path]:
    """Named after folder and file, so that none overwrites another."""
    if any(picture.resolve().parent == out.resolve() for picture in pictures):
        raise InputError(f"{out}: holds the pictures themselves; give --out another folder")
    out.mkdir(parents=True, exist_ok=True)
    paths: dict[Path, Path] = {}
    taken: set[str] = set()
    for picture in pictures:
        name = f"{picture.resolve().parent.name}-{picture.stem}"
        while name.casefold() in taken:
            name += "+"
        taken.add(name.casefold())
        paths[picture] = out / f"{name}.png"
    return paths


def _summary(sight: vision.Sight) -> str:
    parts = [str(sight.page)] + [f"score {sight.score}"] * (sight.score is not None)
    if scene := sight.scene:
        parts.append(f"birds {' '.join(scene.birds) or 'none'}")
        parts.append(f"pigs {len(scene.pigs)}, TNT {len(scene.tnt)}, blocks {len(scene.blocks)}")
    return ", ".join([*parts, sight.problem] if sight.problem else parts)

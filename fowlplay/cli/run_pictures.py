"""Goes through pictures for `see` and `replay`, with a line and an overlay for each."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from fowlplay.cli import terminal
from vision import sight as vision
from vision.pictures import save_drawing
from world.camera import Picture
from world.errors import InputError
from world.files import check_replaceable

Report = tuple[dict[str, object], str, Callable[[], Picture]]
"""Facts for scripts, a line for people, and a way to draw the overlay."""


def report_each(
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
                saved = saver.submit(save_drawing, overlays[path], draw())
    if saved:
        saved.result()
    terminal.fail_if_any(errors)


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
        check_replaceable(paths[picture])
    return paths


def summary(sight: vision.Sight) -> str:
    parts = [str(sight.page)] + [f"score {sight.score}"] * (sight.score is not None)
    if scene := sight.scene:
        parts.append(f"birds {' '.join(scene.birds) or 'none'}")
        parts.append(f"pigs {len(scene.pigs)}, TNT {len(scene.tnt)}, blocks {len(scene.blocks)}")
    return ", ".join([*parts, sight.problem] if sight.problem else parts)

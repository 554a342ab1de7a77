"""The commands under `levels`."""

from pathlib import Path

from arena.level_files import add_level
from fowlplay import terminal
from lab.levels.importing import find_sources, import_level, names_for
from world.errors import InputError


def import_levels(paths: list[Path], out: Path, as_json: bool) -> None:
    """A source that is refused does not stop the rest."""
    sources, refused = find_sources(paths), []
    with terminal.progress_bar() as bar:
        for source, name in zip(bar.track(sources, description="files"), names_for(sources), strict=True):
            path = out / f"{name}.json"
            try:
                add_level(import_level(source), path)
            except InputError as error:
                refused.append(str(error))
                if as_json:
                    terminal.show({"source": str(source), "error": str(error)}, "", as_json)
            else:
                terminal.show({"source": str(source), "level": str(path)}, f"{source} -> {path}", as_json)
    if refused:
        for earlier in refused[:-1]:
            terminal.note(f"fowlplay: {earlier}")
        raise InputError(refused[-1])

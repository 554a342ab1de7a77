"""The command `see`."""

from pathlib import Path
from time import perf_counter
from typing import Annotated

from typer import Argument

from fowlplay.cli.options import AsJson, Out


def see(
    paths: Annotated[list[Path], Argument(help="Screenshots or folders of them.")],
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Show what vision finds in each picture."""
    from fowlplay.cli.run_pictures import Report, report_each, summary
    from lab.shots.sight_json import describe_sight
    from vision import sight as vision
    from vision.overlay import draw_scene
    from vision.pictures import find_pictures, load_picture

    def look(path: Path) -> Report:
        picture = load_picture(path)
        start = perf_counter()
        sight = vision.see(picture)
        facts = describe_sight(sight) | {"ms": round(1000 * (perf_counter() - start), 1)}
        return facts, summary(sight), lambda: draw_scene(picture, sight)

    report_each(find_pictures(paths), look, out, as_json)

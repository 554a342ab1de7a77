"""The command `report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from world.errors import InputError

_PAGES = (".html", ".htm")


def report(
    recording: Annotated[Path, Argument(help="A round's .jsonl file, or a folder with one round.")],
    out: Annotated[
        Path | None,
        Option(help="An .html page, or a .gif or .webp animation.  [default: beside the recording]"),
    ] = None,
    attempt: Annotated[
        int | None, Option(min=1, help="The attempt to animate, as the page numbers it.  [default: the best]")
    ] = None,
) -> None:
    """Turn a recorded round into one page, or an attempt into an animation."""
    from fowlplay.cli import terminal
    from lab.report.animation import FORMATS, animation
    from lab.report.page import PAGE_MARK, report_page
    from lab.report.recorded import RecordedRound
    from world.files import DRAWN, check_replaceable, replace_file

    round_ = RecordedRound(recording)
    name = round_.path.stem + (f"-attempt{attempt}.gif" if attempt else ".html")
    out = out or round_.path.with_name(name)
    suffix = out.suffix.lower()
    if round_.is_made_of(out):
        raise InputError(f"{out}: is part of the recording; give --out another name")
    if suffix not in (*_PAGES, *FORMATS) or out.is_dir():
        raise InputError(f"{out}: --out must name an .html file, or a .gif or .webp for an animation")
    check_replaceable(out, DRAWN if suffix in FORMATS else PAGE_MARK)
    if suffix in FORMATS:
        shown, content = animation(round_, attempt, suffix)
        summary = f"attempt {shown.number}, at level {shown.level}"
    elif attempt:
        raise InputError("--attempt makes an animation, so --out must end in .gif or .webp")
    else:
        content, attempts = report_page(round_).encode(), round_.timeline.attempts
        summary = f"attempts {len(attempts)}, shots {sum(len(it.steps) for it in attempts)}"
    replace_file(out, content)
    if causes := list(round_.unread_pictures.values()):
        terminal.note(f"fowlplay: pictures left out: {len(causes)}. The first: {causes[0]}")
    print(f"{out}: {summary}, {len(content) / 1e6:.1f} MB")

"""The commands `report` and `watch`."""

import contextlib
import signal
from pathlib import Path

from client.events.broker import Broker, new_loop, run_on
from fowlplay.cli import terminal
from lab.report import live
from lab.report.animation import FORMATS, animation
from lab.report.page import report_page
from lab.report.recorded import RecordedRound
from world.errors import InputError
from world.files import replace_file

_PAGES = (".html", ".htm")


def report(recording: Path, out: Path | None, attempt: int | None) -> None:
    round_ = RecordedRound(recording)
    name = round_.path.stem + (f"-attempt{attempt}.gif" if attempt else ".html")
    out = out or round_.path.with_name(name)
    suffix = out.suffix.lower()
    if round_.is_made_of(out):
        raise InputError(f"{out}: is part of the recording; give --out another name")
    if suffix not in (*_PAGES, *FORMATS) or out.is_dir():
        raise InputError(f"{out}: --out must name an .html file, or a .gif or .webp for an animation")
    if suffix in FORMATS:
        shown, content = animation(round_, attempt, suffix)
        summary = f"attempt {shown.number}, at level {shown.level}"
    elif attempt:
        raise InputError("--attempt makes an animation, so --out must end in .gif or .webp")
    else:
        content, attempts = report_page(round_).encode(), round_.story.attempts
        summary = f"attempts {len(attempts)}, shots {sum(len(it.steps) for it in attempts)}"
    replace_file(out, content)
    if causes := list(round_.unread_pictures.values()):
        terminal.note(f"fowlplay: pictures left out: {len(causes)}. The first: {causes[0]}")
    print(f"{out}: {summary}, {len(content) / 1e6:.1f} MB")


def watch(url: str, ca_file: Path | None, host: str, port: int) -> None:
    broker = Broker.at(url, ca_file)
    terminal.configure_log(verbose=False)

    def announce(bound_port: int) -> None:
        address = f"[{host}]" if ":" in host else host
        print(f"Watching {broker.prefix}/ on {broker} at http://{address}:{bound_port}/", flush=True)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a container's first process has no default
    with contextlib.suppress(KeyboardInterrupt):
        run_on(new_loop(), live.watch(broker, host, port, announce))

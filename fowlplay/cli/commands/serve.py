"""The command `serve`."""

import asyncio
import contextlib
from collections.abc import Sequence

from arena.faults import TimedFault
from arena.level_files import load_levels
from arena.notes import Note
from arena.round_state import Rules
from arena.rounds import levels_for_round
from arena.server import Arena
from fowlplay.cli import terminal
from protocol.clock import Clock, SkippingClock


def serve(
    host: str,
    port: int,
    levels: str,
    rules: Rules,
    seed: int | None,
    variation: float,
    realtime: bool,
    still_camera: bool,
    faults: Sequence[str],
) -> None:
    schedule = [TimedFault.parse(text) for text in faults]
    chosen = levels_for_round(load_levels(levels), seed)
    new_clock = Clock if realtime else SkippingClock
    arena = Arena(
        chosen,
        rules,
        seed,
        variation=variation,
        still_camera=still_camera,
        faults=schedule,
        new_clock=new_clock,
        on_note=_show,
    )

    async def run() -> None:
        async with arena.serving(host, port) as bound_port:
            terminal.note(f"Serving {len(chosen)} levels of {levels} on {host}:{bound_port}; Ctrl-C stops")
            await asyncio.Event().wait()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run())


def _show(note: Note) -> None:
    who = "A client" if note.team is None else f"Team {note.team}"
    terminal.note(f"{who}{', warning:' if note.is_mistake else ''} {note.text}")

"""The command `serve`."""

import contextlib
from typing import Annotated

from typer import Option

from client.defaults import LOOPBACK
from fowlplay.cli.options import (
    DEFAULT_LEVELS,
    Levels,
    ListenHost,
    ListenPort,
    Minutes,
    Seed,
    Variation,
    World,
)
from protocol.messages import PORT


def serve(
    host: ListenHost = LOOPBACK,
    port: ListenPort = PORT,
    levels: Levels = DEFAULT_LEVELS,
    minutes: Minutes = 30,
    seed: Seed = None,
    teams: Annotated[int, Option(min=1, max=4, help="Start once this many have joined.")] = 1,
    round_type: Annotated[
        int, Option("--round", min=1, max=4, help="In 3 and 4, teams see each other's best scores.")
    ] = 1,
    best: Annotated[
        list[int] | None, Option(help="The best score to show for the next level; repeat it.")
    ] = None,
    variation: Variation = 1.0,
    world: World = "own",
    realtime: Annotated[
        bool,
        Option(
            "--realtime/--skip-waits",
            help="Skipped waits are charged to the round, so a client then misjudges the time left.",
        ),
    ] = True,
    still_camera: Annotated[bool, Option("--still-camera", help="The camera follows no bird.")] = False,
    faults: Annotated[
        list[str] | None,
        Option(
            "--fault",
            metavar="NAME[:START[-END]]",
            help="pop-up, stuck-pop-up, zoomed-in or stuck-zoom, between those seconds; repeat it.",
        ),
    ] = None,
) -> None:
    """Run the arena alone, for any client."""
    import asyncio

    from arena.faults import TimedFault
    from arena.level_files import load_levels
    from arena.notes import Note
    from arena.round_state import Rules
    from arena.rounds import levels_for_round
    from arena.server import Arena
    from fowlplay.cli import terminal
    from protocol.clock import Clock, SkippingClock
    from world.tuning import shipped_physics

    def show(note: Note) -> None:
        who = "A client" if note.team is None else f"Team {note.team}"
        terminal.note(f"{who}{', warning:' if note.is_mistake else ''} {note.text}")

    schedule = [TimedFault.parse(text) for text in faults or ()]
    chosen = levels_for_round(load_levels(levels), seed)
    new_clock = Clock if realtime else SkippingClock
    arena = Arena(
        chosen,
        Rules(minutes, round_type, best or (), teams),
        seed,
        variation=variation,
        around=shipped_physics(world),
        still_camera=still_camera,
        faults=schedule,
        new_clock=new_clock,
        on_note=show,
    )

    async def run() -> None:
        async with arena.serving(host, port) as bound_port:
            terminal.note(f"Serving {len(chosen)} levels of {levels} on {host}:{bound_port}; Ctrl-C stops")
            await asyncio.Event().wait()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run())

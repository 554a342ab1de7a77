"""A local round: the arena and the competition client, joined by a socket and a clock."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.faults import TimedFault
from arena.level_files import DEFAULT_SET, LevelSources, load_levels
from arena.notes import NoteListener
from arena.round_state import Rules
from arena.rounds import levels_for_round
from arena.server import Arena
from client.agent import Agent
from client.defaults import LOOPBACK, RECORD_MEGABYTES
from client.events import Event, Finished, Listener, broadcast
from client.events.recorder import Recorder
from client.result import Result
from client.round.play import play
from lab.checks import checked_variation
from protocol.clock import SkippingClock
from protocol.messages import DEFAULT_TEAM
from world.errors import InputError
from world.plain import plain
from world.tuning import shipped_physics


async def qualify(
    agent: Agent,
    levels: LevelSources = DEFAULT_SET,
    minutes: int = 30,
    seed: int | None = None,
    *,
    variation: float = 1.0,
    world: str = "own",
    still_camera: bool = False,
    faults: Sequence[TimedFault] = (),
    record: str | Path | None = None,
    record_megabytes: float = RECORD_MEGABYTES,
    listeners: Sequence[Listener] = (),
    safe_shots: bool = False,
    on_note: NoteListener = lambda note: None,
) -> Result:
    """Plays a round on the arena. Waits are skipped, so it takes only as long as the computing does."""
    clock = SkippingClock()
    if minutes != int(minutes):
        raise InputError(f"a round lasts a whole number of minutes, not {minutes}")
    loaded, seed = load_levels(levels), plain(seed)
    arena = Arena(
        levels_for_round(loaded, seed),
        Rules(int(minutes)),
        seed,
        variation=checked_variation(variation),
        around=shipped_physics(world),
        still_camera=still_camera,
        faults=faults,
        new_clock=lambda: clock,
        on_note=on_note,
    )
    teams = arena.teams  # the arena lets go of these when its last client leaves

    def as_recorded(result: Result) -> Result:
        """The server's list is what counts, and a client cannot read it once time is up."""
        scores = zip(result.levels, teams[DEFAULT_TEAM].scores, strict=True)
        return replace(result, levels=tuple(replace(level, best=best) for level, best in scores))

    def relay(seconds: float, event: Event) -> None:
        if isinstance(event, Finished):
            event = replace(event, result=as_recorded(event.result))
        broadcast([recorder, *listeners] if recorder else listeners, seconds, event)

    with Recorder(record, record_megabytes) if record else contextlib.nullcontext() as recorder:
        async with arena.serving(LOOPBACK, 0) as port:
            result = await play(
                agent, LOOPBACK, port, listeners=[relay], safe_shots=safe_shots, resume=False, clock=clock
            )
    return as_recorded(result)

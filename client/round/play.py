"""A round on a server, from connecting to the result."""

import contextlib
import operator
from collections.abc import Sequence
from pathlib import Path

from client.agent import Agent
from client.defaults import LOOPBACK, RECORD_MEGABYTES
from client.events import Failed, Listener, broadcast
from client.events.recorder import Recorder
from client.result import Result
from client.round.journal import Journal
from client.round.round import Round
from learner.store.experience import Experience
from protocol.clock import Clock
from protocol.messages import DEFAULT_TEAM, PORT
from world.errors import InputError


async def play(
    agent: Agent,
    host: str = LOOPBACK,
    port: int = PORT,
    team: int = DEFAULT_TEAM,
    *,
    record: str | Path | None = None,
    record_megabytes: float = RECORD_MEGABYTES,
    listeners: Sequence[Listener] = (),
    safe_shots: bool = False,
    resume: bool = True,
    clock: Clock | None = None,
) -> Result:
    """Plays a round on an AIBirds server, until its time is up.

    With `resume`, the round is kept in the data folder as it goes, and one that was cut off is taken up.
    """
    port, team = operator.index(port), operator.index(team)
    # Files come first: a connection that ends unused keeps its place at the server.
    try:
        journal = Journal(Experience().folder, host, port, team) if resume else None
    except InputError as error:  # nobody may be there to mend it
        broadcast(listeners, 0, Failed(f"{error}; playing without it", is_alarm=True))
        journal = None
    with Recorder(record, record_megabytes) if record else contextlib.nullcontext() as recorder:
        listeners = [listener for listener in (journal, recorder, *listeners) if listener is not None]
        memory = journal.memory if journal else None
        round_ = Round(agent, (host, port), team, clock or Clock(), listeners, safe_shots, memory)
        with contextlib.closing(round_):
            return await round_.play()

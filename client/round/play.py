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
from protocol.clock import Clock
from protocol.messages import DEFAULT_TEAM, PORT
from world.errors import InputError
from world.files import data_folder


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
    if isinstance(agent, type) or not hasattr(agent, "shoot"):
        raise InputError(f"a round needs an agent that has been made, such as BerAgent(), not {agent!r}")
    port, team = operator.index(port), operator.index(team)
    # Files come first: a connection that ends unused keeps its place at the server.
    with contextlib.ExitStack() as stack:
        keepers: list[Listener] = []
        memory, troubles = None, []
        if resume:
            journal = stack.enter_context(contextlib.closing(Journal(data_folder(), host, port, team)))
            keepers, memory, troubles = [journal], journal.memory, journal.troubles
        try:
            keepers += [stack.enter_context(Recorder(record, record_megabytes))] if record else []
        except OSError as error:  # nobody may be there to mend it
            troubles = [*troubles, f"{error}; playing without a recording"]
        listeners = [*keepers, *listeners]
        for trouble in troubles:
            broadcast(listeners, 0, Failed(trouble, is_alarm=True))
        round_ = Round(agent, (host, port), team, clock or Clock(), listeners, safe_shots, memory)
        with contextlib.closing(round_):
            return await round_.play()

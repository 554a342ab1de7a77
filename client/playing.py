"""A round on a server, from connecting to the result."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from client.agent import Agent
from client.events import Listener
from client.recording import Recorder
from client.result import Result
from client.round import Round
from protocol.clock import Clock
from protocol.connection import Connection
from protocol.messages import DEFAULT_TEAM, PORT


@contextlib.asynccontextmanager
async def connected_round(
    agent: Agent,
    host: str,
    port: int,
    clock: Clock,
    record: Path | None = None,
    listeners: Sequence[Listener] = (),
    safe_shots: bool = False,
) -> AsyncIterator[Round]:
    async with contextlib.AsyncExitStack() as stack:
        # Before connecting: a connection that ends unused keeps its place at the server.
        recorders = [stack.enter_context(Recorder(record))] if record else []
        connection = await stack.enter_async_context(await Connection.open(host, port))
        yield Round(connection, agent, clock, [*recorders, *listeners], safe_shots)


async def play(
    agent: Agent,
    host: str = "127.0.0.1",
    port: int = PORT,
    team: int = DEFAULT_TEAM,
    *,
    record: Path | None = None,
    listeners: Sequence[Listener] = (),
    safe_shots: bool = False,
) -> Result:
    """Plays a round on an AIBirds server, until its time is up."""
    async with connected_round(agent, host, port, Clock(), record, listeners, safe_shots) as round_:
        return await round_.play(team)

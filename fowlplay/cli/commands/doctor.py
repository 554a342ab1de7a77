"""The command `doctor`."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from client.defaults import RECORD_MEGABYTES
from fowlplay.cli.options import DEFAULT_AGENT, AgentName, AsJson, RecordCap
from world.errors import InputError


def doctor(
    agent: AgentName = DEFAULT_AGENT,
    record: Annotated[Path | None, Option(help="Also check the room for a recording there.")] = None,
    record_mb: RecordCap = RECORD_MEGABYTES,
    as_json: AsJson = False,
) -> None:
    """Check this machine before a round, without connecting to any server."""
    from fowlplay.cli import terminal
    from lab.doctor import examine

    with contextlib.redirect_stdout(sys.stderr):
        findings = list(examine(agent, record, record_mb))
    for it in findings:
        terminal.show(it._asdict(), f"{'ok' if it.ok else 'FAIL':<5} {it.check:<12} {it.detail}", as_json)
    if failed := [it.check for it in findings if not it.ok]:
        raise InputError(f"this machine is not ready: {', '.join(failed)}")

"""The command `doctor`."""

import contextlib
import sys
from pathlib import Path

from fowlplay.cli import terminal
from lab.doctor import examine
from world.errors import InputError


def doctor(agent: str, record: Path | None, record_megabytes: float, as_json: bool) -> None:
    with contextlib.redirect_stdout(sys.stderr):
        findings = list(examine(agent, record, record_megabytes))
    for it in findings:
        terminal.show(it._asdict(), f"{'ok' if it.ok else 'FAIL':<5} {it.check:<12} {it.detail}", as_json)
    if failed := [it.check for it in findings if not it.ok]:
        raise InputError(f"this machine is not ready: {', '.join(failed)}")

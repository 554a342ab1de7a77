"""The program that a bout's process runs."""

import asyncio
import contextlib
import ctypes
import io
import os
import pickle
import shutil
import signal
import sys
import threading
import time
from pathlib import Path

import psutil

from lab.compare.bouts import Played
from lab.compare.processes import Order, Report, end_family
from world.errors import InputError

_POLL = 0.2
_PR_SET_CHILD_SUBREAPER = 36


def main(order: Path, reports: Path, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    threading.Thread(target=_end_with, args=(psutil.Process(parent), order.parent), daemon=True).start()
    if sys.platform == "linux":  # a client that detaches from its launcher stays in the family
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    bout, earlier = Order(*pickle.loads(order.read_bytes()))
    with reports.open("ab", buffering=0) as file:

        def send(report: Report) -> None:
            file.write(report.model_dump_json().encode() + b"\n")

        def tell(played: Played) -> None:
            send(Report(played=played))

        try:
            # Each kind imports only what it needs: a rival's bout starts sooner without our client.
            if command := bout.entrant.command:
                from lab.compare.rivals import play_rival

                played = asyncio.run(play_rival(bout, earlier, command, tell))
            else:
                from lab.compare.own import play_agent

                played = play_agent(bout, earlier, order.parent, tell)
            send(Report(played=played, is_final=True))
        except InputError as error:
            send(Report(played=earlier, refusal=str(error)))


def _end_with(parent: psutil.Process, scratch: Path) -> None:
    """A parent that is killed has no chance to tidy up."""
    with contextlib.suppress(psutil.Error):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL)
    shutil.rmtree(scratch, ignore_errors=True)
    end_family(os.getpid())
    os._exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))

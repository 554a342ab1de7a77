"""The program that a bout's process runs."""

import asyncio
import ctypes
import io
import os
import pickle
import shutil
import sys
from pathlib import Path

from client.workers import end_with_parent
from lab.compare.bouts import BoutResult
from lab.compare.processes import Report, kill_tree
from world.errors import InputError

_PR_SET_CHILD_SUBREAPER = 36


def main(job: Path, reports: Path, parent: int) -> None:
    def tidy_up() -> None:
        shutil.rmtree(job.parent, ignore_errors=True)
        kill_tree(os.getpid())

    end_with_parent(parent, tidy_up)
    if sys.platform == "linux":  # a client that detaches from its launcher stays in our process tree
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    bout, earlier = pickle.loads(job.read_bytes())
    with reports.open("ab", buffering=0) as file:

        def send(report: Report) -> None:
            file.write(report.model_dump_json().encode() + b"\n")

        def tell(played: BoutResult) -> None:
            send(Report(played=played))

        try:
            # Each kind imports only what it needs: a rival's bout starts sooner without our agents.
            if command := bout.entrant.command:
                from lab.compare.rivals import play_rival

                played = asyncio.run(play_rival(bout, earlier, command, tell))
            else:
                from lab.compare.agents import play_agent

                played = play_agent(bout, earlier, job.parent, tell)
            send(Report(played=played, is_final=True))
        except InputError as error:
            send(Report(played=earlier, refusal=str(error)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))

"""The command `replay`."""

import contextlib
import math
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from fowlplay.cli.options import DEFAULT_AGENT, LOCAL_THINKING, AgentName, Aim, AsJson, Out, Seed, Thinking


def replay(
    paths: Annotated[list[Path], Argument(help="Recordings, screenshots or folders of them.")],
    agent: AgentName = DEFAULT_AGENT,
    aim: Aim = "official",
    thinking: Thinking = LOCAL_THINKING,
    seed: Seed = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Show what an agent would do in each picture."""
    from client.agents.loading import load_agent
    from client.events.encoding import drag_fields
    from fowlplay.cli.run_pictures import Report, report_each, summary
    from lab.shots.drawing import draw_replayed
    from lab.shots.replay import pictures_to_replay, replay_picture

    fired = dict(pictures_to_replay(paths))
    with contextlib.redirect_stdout(sys.stderr):
        player = load_agent(agent, seed, aim=aim, thinking=thinking)

    def look(path: Path) -> Report:
        with contextlib.redirect_stdout(sys.stderr):
            replayed = replay_picture(path, player)
        drags = {"shot": replayed.drag, "recorded": fired[path]}
        facts: dict[str, object] = {name: drag and drag_fields(drag) for name, drag in drags.items()}
        text = f"no shot ({summary(replayed.sight)})"
        if decision := replayed.decision:
            text = f"{math.degrees(decision.shot.angle):.1f} degrees, tap {decision.shot.tap:.2f} s"
            if chosen := decision.chosen:
                target = f" at {chosen.candidate.kind}" if chosen.candidate else ""
                text += f",{target} for {chosen.expected_points:,.0f} points"
                text += "" if chosen.gain is None else f" and a gain of {chosen.gain:,.0f}"
        return facts, text, lambda: draw_replayed(replayed, fired[path])

    report_each(list(fired), look, out, as_json)

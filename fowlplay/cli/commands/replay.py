"""The command `replay`."""

import contextlib
import math
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fowlplay.cli.options import DEFAULT_AGENT, LOCAL_THINKING, AgentName, Aim, AsJson, Out, Seed, Thinking


def replay(
    paths: Annotated[list[Path], Argument(help="Recordings, screenshots or folders of them.")],
    attempt: Annotated[
        int | None, Option(min=1, help="Only this attempt of a recording, as its report numbers it.")
    ] = None,
    shot: Annotated[int | None, Option(min=1, help="Only this shot of an attempt.")] = None,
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
    from lab.shots.replay import moments_to_replay, replay_picture

    moments = moments_to_replay(paths, attempt, shot)
    with contextlib.redirect_stdout(sys.stderr):
        player = load_agent(agent, seed, aim=aim, thinking=thinking)

    def look(path: Path) -> Report:
        moment = moments[path]
        with contextlib.redirect_stdout(sys.stderr):
            replayed = replay_picture(path, player, moment)
        drags = {"shot": replayed.drag, "recorded": moment.drag}
        facts: dict[str, object] = {name: drag and drag_fields(drag) for name, drag in drags.items()}
        text = f"no shot ({summary(replayed.sight)})"
        if decision := replayed.decision:
            text = f"{math.degrees(decision.shot.angle):.1f} degrees, tap {decision.shot.tap:.2f} s"
            if chosen := decision.chosen:
                target = f" at {chosen.candidate.kind}" if chosen.candidate else ""
                text += f",{target} for {chosen.expected_points:,.0f} points"
                text += "" if chosen.gain is None else f" and a gain of {chosen.gain:,.0f}"
        if moment.drag:
            facts |= {"level": moment.level, "attempt": moment.attempt, "shot_number": moment.shot}
            text = f"level {moment.level}, attempt {moment.attempt}, shot {moment.shot}: {text}"
        return facts, text, lambda: draw_replayed(replayed, moment.drag)

    report_each(list(moments), look, out, as_json)

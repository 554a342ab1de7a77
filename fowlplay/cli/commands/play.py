"""The command `play`."""

import functools
import math
from typing import Annotated

from typer import Option

from client.defaults import LOOPBACK
from fowlplay.cli.options import RoundOptions, Thinking, with_round_options
from protocol.messages import DEFAULT_TEAM, PORT


@with_round_options
def play(
    options: RoundOptions,
    host: Annotated[str, Option(help="The server's address.")] = LOOPBACK,
    port: Annotated[int, Option(min=1, max=65535)] = PORT,
    team: Annotated[int, Option(min=0, max=2**31 - 1, help="The team's number.")] = DEFAULT_TEAM,
    thinking: Thinking = math.inf,
) -> None:
    """Play a round on an AIBirds server, or resume one that was cut off."""
    from client.round.play import play
    from fowlplay.cli.run_round import run_round
    from learner.store.in_play import ExperienceInPlay

    experience = ExperienceInPlay()
    # This sets damaged files aside, before a user's agent can meet them in `WorldModel()` or `Predictor()`.
    experience.ensemble()
    experience.physics()
    start = functools.partial(play, host=host, port=port, team=team)
    run_round(start, options, thinking, team=team, experience=experience)

"""The command `qualify`."""

import functools

from fowlplay.cli.options import (
    DEFAULT_LEVELS,
    LOCAL_THINKING,
    Levels,
    Minutes,
    RoundOptions,
    Seed,
    Thinking,
    World,
    with_round_options,
)


@with_round_options
def qualify(
    options: RoundOptions,
    levels: Levels = DEFAULT_LEVELS,
    minutes: Minutes = 30,
    seed: Seed = None,
    thinking: Thinking = LOCAL_THINKING,
    world: World = "own",
) -> None:
    """Start the arena and play a round on it."""
    from fowlplay.cli.run_round import run_round
    from lab.practice.qualify import qualify

    run_round(
        functools.partial(qualify, levels=levels, minutes=minutes, seed=seed, world=world),
        options,
        thinking,
        seed=seed,
    )

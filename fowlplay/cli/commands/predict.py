"""The command `predict`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from fowlplay.cli.options import AsJson, Cores


def predict(
    shots: Annotated[Path, Argument(help="A CSV table with before, x, y, dx, dy and tap_ms.")],
    model: Annotated[Literal["simulation", "ber"], Option(help="What predicts.")] = "simulation",
    rollouts: Annotated[
        int | None, Option(min=1, max=10_000, help="Simulations a shot.  [default: 24]")
    ] = None,
    seed: Annotated[int, Option(help="Fixes the simulations' luck.")] = 0,
    cores: Cores = None,
    as_json: AsJson = False,
) -> None:
    """Predict the points and the path of each listed shot."""
    from fowlplay.cli import terminal
    from lab.shots import predict as predicting
    from lab.shots.recorded import read_shots
    from lab.shots.seen import see_shots
    from learner.store.experience import Experience
    from world.forecast import ROLLOUTS

    recorded, experience = read_shots(shots), Experience()
    with terminal.mapper(cores) as mapper:
        sights = see_shots(recorded, mapper)
        fired = [seen for seen in sights if seen]
        predictions: Iterator[predicting.Prediction]
        if model == "ber":
            predictions = map(partial(predicting.predict_by_ber, ensemble=experience.ensemble()), fired)
        else:
            predictions = predicting.predict_by_simulation(
                fired, experience.physics(), mapper, rollouts or ROLLOUTS, seed
            )
        for row, seen in enumerate(sights, 1):
            prediction = next(predictions) if seen else {"points": None, "path": []}
            text = f"{prediction['points']:,} points" if seen else "no bird is fired"
            terminal.show({"row": row} | prediction, f"row {row}: {text}", as_json)

"""The command `predict`."""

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
    from learner.ber.predictor import ROLLOUTS
    from learner.store.experience import Experience

    recorded, experience = read_shots(shots), Experience()
    ensemble, physics = experience.ensemble(), experience.physics()
    with terminal.mapper(cores) as mapper:
        sights = see_shots(recorded, mapper)
        fired = [seen for seen in sights if seen]
        if model == "ber":
            predictions = (predicting.predict_by_ber(seen, ensemble) for seen in fired)
        else:
            simulated = predicting.simulate(fired, physics, mapper, rollouts or ROLLOUTS, seed)
            predictions = (
                predicting.predict_by_simulation(*both, physics, ensemble.correction)
                for both in zip(fired, simulated, strict=True)
            )
        for row, seen in enumerate(sights, 1):
            prediction = next(predictions) if seen else {"points": None, "path": []}
            text = f"{prediction['points']:,} points" if seen else "no bird is fired"
            terminal.show({"row": row} | prediction, f"row {row}: {text}", as_json)

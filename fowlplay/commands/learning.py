"""The commands `predict` and `train`."""

from pathlib import Path

from fowlplay import terminal
from lab import training
from lab.predicting import trace_shots
from lab.recorded_shots import read_shots
from learner.ensemble import Ensemble
from learner.experience import Experience
from learner.weights import load_weights, save_weights
from world.errors import InputError

_LOCAL_SHOTS = 2000


def predict(table: Path, weights: Path | None, as_json: bool) -> None:
    shots = read_shots(table)
    ensemble = load_weights(weights) if weights else Experience().ensemble()
    with terminal.progress_bar() as bar:
        for row, traced in enumerate(trace_shots(bar.track(shots, description="shots")), 1):
            points = traced.expected_points(ensemble)
            text = "no bird on a sling" if points is None else f"{points:,} points"
            terminal.show({"row": row, "points": points, "path": traced.path}, f"row {row}: {text}", as_json)


def train(
    sources: list[Path],
    local_shots: int | None,
    blank: bool,
    seed: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    if blank and out is None:
        raise InputError("--blank needs --out, so that the team's trained weights are not lost")
    recorded = [shot for source in sources for shot in read_shots(source)]
    if local_shots is None:
        local_shots = 0 if sources else _LOCAL_SHOTS
    experience = Experience()
    out = out or experience.weights_path
    if out.exists():
        load_weights(out)  # refuses to overwrite anything else
    ensemble = Ensemble() if blank else experience.ensemble()
    known = ensemble.shots
    with terminal.progress_bar() as bar:
        task = bar.add_task("shots", total=len(recorded) + local_shots)
        training.train(ensemble, recorded, local_shots, seed, lambda shots: bar.advance(task, shots))
    save_weights(ensemble, out)
    prior, noise = (round(precision**-0.5) for precision in ensemble.precisions)
    facts = {"weights": str(out), "new_shots": ensemble.shots - known, "shots": ensemble.shots}
    text = f"{out}: {ensemble.shots - known:,} new shots, {ensemble.shots:,} in all; noise {noise:,} points"
    terminal.show(facts | {"prior_points": prior, "noise_points": noise}, text, as_json)

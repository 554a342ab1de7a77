"""Fits what the search agent is shipped with.

python -m lab.train.search value
python -m lab.train.search modules
"""

import typer

from lab.train.search_play import fit_value_model, play_matches, play_to_the_end
from lab.workers import Mapper
from learner.bandits import modules
from learner.value import model as value_model

app = typer.Typer(add_completion=False)


@app.command("value")
def refit_value_model(attempts: int = 330, seed: int = 0) -> None:
    """From attempts that are played with the present one."""
    with Mapper() as mapper:
        fitted = fit_value_model(list(mapper(play_to_the_end, range(seed, seed + attempts))))
    value_model.SHIPPED.write_bytes(fitted.model_dump_json().encode() + b"\n")


@app.command("modules")
def retrain_modules(matches: int = 400, seed: int = 1) -> None:
    with Mapper() as mapper:
        played = list(play_matches(modules.module_bandits([], seed), matches, seed, mapper))
    modules.SHIPPED.write_bytes(modules.MATCHES.dump_json(played).replace(b"},{", b"},\n{") + b"\n")


if __name__ == "__main__":
    app()

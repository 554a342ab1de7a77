"""Fits what the search agent is shipped with.

python -m lab.fit_search outlook
python -m lab.fit_search modules
"""

import typer

from lab.search_practice import fit_outlook, play_matches, play_to_the_end
from lab.workers import Mapper
from learner import modules, outlook

app = typer.Typer(add_completion=False)


@app.command("outlook")
def refit_outlook(attempts: int = 330, seed: int = 0) -> None:
    """From attempts that are played with the present one."""
    with Mapper() as mapper:
        fitted = fit_outlook(list(mapper(play_to_the_end, range(seed, seed + attempts))))
    outlook.SHIPPED.write_bytes(fitted.model_dump_json().encode() + b"\n")


@app.command("modules")
def retrain_modules(matches: int = 400, seed: int = 1) -> None:
    with Mapper() as mapper:
        played = list(play_matches(modules.module_bandits([], seed), matches, seed, mapper))
    modules.SHIPPED.write_bytes(modules.MATCHES.dump_json(played).replace(b"},{", b"},\n{") + b"\n")


if __name__ == "__main__":
    app()

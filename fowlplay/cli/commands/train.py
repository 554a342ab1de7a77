"""The command `train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fowlplay.cli.options import AsJson, ClusterAddress, Cores, Seed
from lab.defaults import LOCAL_SHOTS
from world.errors import InputError


def train(
    sources: Annotated[
        list[Path] | None,
        Option("--from", help="A recording, a CSV table of shots, or a folder of screenshots."),
    ] = None,
    more_sources: Annotated[list[Path] | None, Argument(metavar="[MORE]...", help="Further ones.")] = None,
    local_shots: Annotated[
        int | None, Option(min=0, help=f"Shots of local play.  [default: {LOCAL_SHOTS}, or 0 with --from]")
    ] = None,
    matches: Annotated[
        int, Option(min=0, max=100_000, help="Attempts from which search learns its modules; 1 CPU s each.")
    ] = 0,
    generations: Annotated[
        int | None, Option(min=0, help="Of the fit of collisions.  [default: by the shots, up to 40]")
    ] = None,
    blank: Annotated[bool, Option("--blank", help="Start from nothing; needs --out.")] = False,
    seed: Seed = None,
    out: Annotated[
        Path | None, Option(help="A folder for the weights and physics.  [default: the data folder]")
    ] = None,
    cores: Cores = None,
    cluster: ClusterAddress = None,
    as_json: AsJson = False,
) -> None:
    """Fit the physics and the weights to recorded shots and local play."""
    from client.events import recorder
    from fowlplay.cli import terminal
    from lab.shots.inferred import infer_shots
    from lab.shots.recorded import RecordedShot, read_shots
    from lab.train import ber, modules
    from learner.ber.ensemble import Ensemble
    from learner.store.experience import Experience
    from world.constants import Physics
    from world.files import files_in
    from world.tuning import constants_of

    def shots_in(source: Path) -> list[RecordedShot]:
        if source.is_dir() and not files_in(source, recorder.SUFFIX):
            return list(infer_shots(source, start.flight))
        return read_shots(source)

    sources = [*(sources or []), *(more_sources or [])]
    if blank and out is None:
        raise InputError("--blank needs --out, so that the team's trained weights are not lost")
    own, target = Experience(), Experience(out)
    target.prepare_to_save()
    ensemble, start = (Ensemble(), Physics()) if blank else (own.ensemble(), own.physics())
    known = ensemble.shots
    if local_shots is None:
        local_shots = 0 if sources or matches else LOCAL_SHOTS
    with terminal.mapper(cores, cluster) as mapper:
        recorded = [shot for source in sources for shot in shots_in(source)]
        physics = ber.train_on_recorded(ensemble, start, recorded, mapper, generations, seed or 0)
        ber.train_locally(ensemble, physics, local_shots, seed, mapper)
        if matches:
            modules.train_modules(own, target, matches, seed, mapper)
    target.save(ensemble, physics)
    changed = len(constants_of(physics).items() - constants_of(start).items())
    new = ensemble.shots - known
    facts = {"folder": str(target.folder), "new_shots": new, "shots": ensemble.shots, "matches": matches}
    text = f"{target.folder}: {new:,} new shots, {ensemble.shots:,} in all; {changed} constants refitted"
    terminal.show(facts | {"refitted_constants": changed}, text, as_json)

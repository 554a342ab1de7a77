"""An ensemble as a file: every model's full posterior, in numpy's npz format and with no pickle."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from learner.ber.ensemble import MODELS, Ensemble
from learner.ber.regression import Precisions, Regressor
from planner.ber.tree import Kind
from world.errors import InputError
from world.files import replace_file
from world.scene import Bird

VERSION = 2
SHIPPED = Path(__file__).with_name("weights.npz")


def save_weights(ensemble: Ensemble, path: Path) -> None:
    regressors = [ensemble.regressors[model] for model in MODELS]
    upper = np.triu_indices(len(regressors[0].moment))
    arrays: dict[str, Any] = {
        "version": VERSION,
        "models": np.array(MODELS),
        "precisions": ensemble.precisions,
        "gram": [regressor.gram[upper] for regressor in regressors],
        "moment": [regressor.moment for regressor in regressors],
        "sum_of_squares": [regressor.sum_of_squares for regressor in regressors],
        "count": [regressor.count for regressor in regressors],
        "shot_ids": np.array(sorted(ensemble.shot_ids), dtype=np.str_),
        "given_ids": np.array(sorted(ensemble.given_ids), dtype=np.str_),
    }
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    replace_file(path, content.getvalue())


def load_weights(path: Path) -> Ensemble:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if stored["version"] > VERSION:
                raise InputError(f"{path}: these weights need a newer fowlplay")
            models = [(Bird(bird), Kind(kind)) for bird, kind in stored["models"].tolist()]
            # Version 1 also holds the errors of its release's physics, which say nothing of these.
            given = stored["correction_shot_ids" if stored["version"] == 1 else "given_ids"]
            return Ensemble(
                dict(zip(models, _regressors(stored), strict=True)),
                Precisions(*stored["precisions"].tolist()),
                set(stored["shot_ids"].tolist()),
                set(given.tolist()),
            )
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a weights file, or a damaged one ({error})") from error


def _regressors(stored: Any) -> Iterator[Regressor]:
    columns = (stored[name] for name in ("gram", "moment", "sum_of_squares", "count"))
    for triangle, moment, squares, count in zip(*columns, strict=True):
        gram, upper = np.empty((len(moment), len(moment))), np.triu_indices(len(moment))
        gram[upper] = gram.T[upper] = triangle
        yield Regressor(gram, moment, float(squares), int(count))

"""An ensemble as a file: every model's full posterior, in numpy's npz format and with no pickle."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from learner.ber.correction import Correction
from learner.ber.ensemble import MODELS, Ensemble
from learner.ber.regression import Precisions, Regressor
from planner.ber.tree import Kind
from world.errors import InputError
from world.files import replace_file
from world.scene import Bird

VERSION = 1
SHIPPED = Path(__file__).with_name("weights.npz")


def save_weights(ensemble: Ensemble, path: Path) -> None:
    arrays: dict[str, Any] = {"version": VERSION, "models": np.array(MODELS)}
    arrays |= _arrays(
        "", [ensemble.regressors[model] for model in MODELS], ensemble.precisions, ensemble.shot_ids
    )
    correction = ensemble.correction
    arrays |= _arrays("correction_", [correction.regressor], correction.precisions, ensemble.simulated_ids)
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    replace_file(path, content.getvalue())


def load_weights(path: Path) -> Ensemble:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if stored["version"] > VERSION:
                raise InputError(f"{path}: these weights need a newer fowlplay")
            regressors, precisions, shot_ids = _posteriors("", stored)
            (corrector,), its_precisions, simulated_ids = _posteriors("correction_", stored)
            models = [(Bird(bird), Kind(kind)) for bird, kind in stored["models"].tolist()]
            by_model = dict(zip(models, regressors, strict=True))
            return Ensemble(
                by_model, precisions, shot_ids, Correction(corrector, its_precisions), simulated_ids
            )
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a weights file, or a damaged one ({error})") from error


def _arrays(
    prefix: str, regressors: list[Regressor], precisions: Precisions, ids: set[str]
) -> dict[str, Any]:
    upper = np.triu_indices(len(regressors[0].moment))
    arrays = {
        "precisions": precisions,
        "gram": [regressor.gram[upper] for regressor in regressors],
        "moment": [regressor.moment for regressor in regressors],
        "sum_of_squares": [regressor.sum_of_squares for regressor in regressors],
        "count": [regressor.count for regressor in regressors],
        "shot_ids": np.array(sorted(ids), dtype=np.str_),
    }
    return {prefix + name: array for name, array in arrays.items()}


def _posteriors(prefix: str, stored: Any) -> tuple[list[Regressor], Precisions, set[str]]:
    regressors = []
    columns = (stored[prefix + name] for name in ("gram", "moment", "sum_of_squares", "count"))
    for triangle, moment, squares, count in zip(*columns, strict=True):
        gram, upper = np.empty((len(moment), len(moment))), np.triu_indices(len(moment))
        gram[upper] = gram.T[upper] = triangle
        regressors.append(Regressor(gram, moment, float(squares), int(count)))
    return (
        regressors,
        Precisions(*stored[prefix + "precisions"].tolist()),
        set(stored[prefix + "shot_ids"].tolist()),
    )

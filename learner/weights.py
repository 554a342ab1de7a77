"""An ensemble as a file: every model's full posterior, in numpy's npz format and with no pickle."""

import os
import zipfile
import zlib
from pathlib import Path

import numpy as np

from learner import basis
from learner.ensemble import MODELS, Ensemble
from learner.regression import Precisions, Regressor
from world.errors import InputError

VERSION = 1
SHIPPED = Path(__file__).with_name("ber.npz")

_UPPER = np.triu_indices(basis.SIZE)


def save_weights(ensemble: Ensemble, path: Path) -> None:
    regressors = [ensemble.regressors[model] for model in MODELS]
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    with unfinished.open("wb") as file:
        np.savez_compressed(
            file,
            version=VERSION,
            models=np.array(MODELS),
            precisions=ensemble.precisions,
            gram=[regressor.gram[_UPPER] for regressor in regressors],
            moment=[regressor.moment for regressor in regressors],
            sum_of_squares=[regressor.sum_of_squares for regressor in regressors],
            count=[regressor.count for regressor in regressors],
            shot_ids=np.array(sorted(ensemble.shot_ids), dtype=np.str_),
        )
    unfinished.replace(path)


def load_weights(path: Path) -> Ensemble:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if stored["version"] > VERSION:
                raise InputError(f"{path}: these weights need a newer fowlplay")
            ensemble = Ensemble(
                precisions=Precisions(*stored["precisions"].tolist()),
                shot_ids=set(stored["shot_ids"].tolist()),
            )
            columns = (stored[name] for name in ("models", "gram", "moment", "sum_of_squares", "count"))
            for model, upper, moment, squares, count in zip(*columns, strict=True):
                gram = np.empty((basis.SIZE, basis.SIZE))
                gram[_UPPER] = gram.T[_UPPER] = upper
                ensemble.regressors[tuple(model.tolist())] = Regressor(
                    gram, moment, float(squares), int(count)
                )
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a weights file, or a damaged one ({error})") from error
    return ensemble

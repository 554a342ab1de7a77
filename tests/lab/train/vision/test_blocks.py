import numpy as np
import pytest

from lab.train.vision.blocks.examples import Example, ExampleSource
from lab.train.vision.blocks.training import blank_layers, gradients, train
from vision.structure.network import OUTPUTS, ROUND, Cells
from world.errors import InputError


def test_gradients_match_the_change_in_loss():
    random = np.random.default_rng(0)
    cells = Cells((random.random((10, 10)) < 0.7).astype(np.uint8))
    answers = random.random((OUTPUTS, 4 * cells.count))
    answers[:ROUND] /= answers[:ROUND].sum(axis=0)
    example = Example(
        random.integers(256, size=(20, 20, 3), dtype=np.uint8), cells, answers, random.random(4 * cells.count)
    )
    layers = [layer.astype(np.float64) for layer in blank_layers(random)]
    loss, slopes = gradients(layers, example)
    for number, slope in enumerate(slopes):
        step = 1e-7 * random.normal(size=slope.shape)
        moved = [layer + step if other == number else layer for other, layer in enumerate(layers)]
        assert gradients(moved, example)[0] - loss == pytest.approx((slope * step).sum(), rel=0.01)


def test_a_short_training_lowers_the_loss(real_game):
    random = np.random.default_rng(0)
    losses = list(
        train(blank_layers(random), ExampleSource(real_game, random, variety=1).example, 40, 0.03, random)
    )
    assert np.mean(losses[-10:]) < 0.7 * np.mean(losses[:5])


def test_a_folder_without_recordings_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        ExampleSource(tmp_path, np.random.default_rng(0))

import io

import numpy as np
import pytest
from PIL import Image

from fowlplay import LevelResult, Result, Shot, draw, load_levels, see, simulate


@pytest.mark.parametrize("shown", [lambda it: it, lambda it: it.scene])
def test_a_level_and_its_scene_show_their_drawing(shown):
    level = load_levels("starter")[0]
    assert np.array_equal(Image.open(io.BytesIO(shown(level)._repr_png_())), draw(level.scene))


def test_a_rollout_shows_what_is_left(lone_pig):
    picture = np.array(Image.open(io.BytesIO(simulate(lone_pig.scene, Shot(0.8))._repr_png_())))
    assert len(see(picture).scene.birds) == 2


def test_a_result_shows_a_table_in_which_an_error_stays_text():
    page = Result((LevelResult(1, 25200, 2, 5),), 60, 1, {"<b>oops": 1})._repr_html_()
    assert "<td>25,200</td>" in page
    assert "&lt;b&gt;oops" in page

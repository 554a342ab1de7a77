import json
from pathlib import Path

import pytest

from benchmarks.blocks import count_matches, furthest_move
from vision.sight import see

TUNING = sorted((Path(__file__).parents[3] / "benchmarks/labels/tuning").glob("*.json"))


@pytest.mark.parametrize("path", TUNING, ids=lambda path: path.stem)
def test_labelled_blocks_are_found_one_for_one(real, path):
    labelled = json.loads(path.read_text())
    right, seen = count_matches(see(real(labelled["picture"])).scene, labelled["blocks"])
    assert right >= 0.95 * max(seen, len(labelled["blocks"]))


def test_tnt_is_counted_and_openings_stand(real, labels):
    scenes = {name: see(real(name)).scene for name in labels}
    assert {name: len(scene.tnt) for name, scene in scenes.items()} == {
        name: each["tnt"] for name, each in labels.items()
    }
    assert sum(furthest_move(scene) <= 2 for name, scene in scenes.items() if name.startswith("levels")) >= 13


def test_the_zoom_is_the_same_before_and_after_a_shot_saved_as_jpeg(real):
    before, after = (see(real(name)).scene.camera for name in ("levels/05-1.png", "after/05-0003.jpg"))
    assert after.pixels_per_metre == pytest.approx(before.pixels_per_metre, rel=0.001)
    assert before.pixels_per_metre * 6.65 == pytest.approx(72.6, rel=0.005)  # what the level's trails give


def test_the_wooden_lattice_is_fixed(real):
    scene = see(real("levels/01-1.png")).scene
    assert max(y for hill in scene.hills for _, y in hill) == pytest.approx(1.35, abs=0.15)
    assert min(body.y for body in scene.bodies) > 1.35

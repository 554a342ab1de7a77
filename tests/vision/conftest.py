import json

import pytest

from vision.pictures import load_picture
from world.camera import Camera, PixelBox
from world.catalogue import FORMS
from world.scene import Bird, Material, Scene


@pytest.fixture(scope="session")
def hut():
    """Two posts and a roof over a pig, and one bird of each kind."""
    camera = Camera(72 / 6.65, 187.0, 384.5)
    post, roof, pig = FORMS["1x8"], FORMS["1x10"], FORMS["medium pig"]
    bodies = (
        post.body(Material.WOOD, 28, post.width / 2, 1.5708),
        post.body(Material.ICE, 32, post.width / 2, 1.5708),
        roof.body(Material.STONE, 30, post.width + roof.height / 2),
        pig.body(Material.PIG, 30, pig.height / 2),
    )
    return Scene(camera, camera.box_to_metres(PixelBox(180, 326, 15, 57)), tuple(Bird), bodies)


@pytest.fixture(scope="session")
def real(real_game):
    return lambda name: load_picture(real_game / name)


@pytest.fixture(scope="session")
def labels(real_game):
    return json.loads((real_game / "labels.json").read_text())

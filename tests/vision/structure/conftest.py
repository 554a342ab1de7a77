import pytest

from arena.art import draw_play
from vision.structure import read_structure
from world.camera import Camera, PixelBox
from world.scene import SLING_SIZE, Bird, Scene

SLING = PixelBox(180, 326, 15, 57)


@pytest.fixture(scope="session")
def scene_of():
    def build(bodies=(), hills=(), zoom=72 / SLING_SIZE):
        camera = Camera(zoom, 187, 384.5)
        return Scene(camera, camera.box_to_metres(SLING), tuple(Bird), tuple(bodies), tuple(hills))

    return build


@pytest.fixture(scope="session")
def reread():
    """Draws a scene in our own art and reads it back."""

    def read(scene):
        camera = scene.camera
        pigs = [
            (*camera.to_pixels((pig.x, pig.y)), pig.width / 2 * camera.pixels_per_metre) for pig in scene.pigs
        ]
        return read_structure(draw_play(scene, 0), SLING, camera.ground_y, pigs)

    return read

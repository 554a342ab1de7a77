"""The sling at every scale and on every footing, by the rules of the detectors that must find it."""

import cv2
import numpy as np
import pytest

from arena.art import draw_play
from vision.colour_classes import classify
from vision.sling import find_sling
from world.camera import GROUND_ROW, Camera, PixelBox
from world.catalogue import FORMS
from world.scene import Bird, Material, Scene

PLANK = FORMS["1x8"]
FOOTINGS = {
    "ground": (0.1, (), ()),
    "hill": (3.4, (), (((-9, 0), (-6, 3.4), (4, 3.4), (7, 0)),)),
    "sunk in a slope": (2.5, (), (((-9, 0), (-9, 2), (4, 4.2), (7, 0)),)),
    "plank": (PLANK.height, (PLANK.body(Material.WOOD, 0, PLANK.height / 2),), ()),
}
SIZES = {8: (12, 42), 8.6: (12, 45), 9.7: (13, 52), 10.8: (15, 57), 15.3: (20, 81), 20: (28, 105)}


def drawn(scale, footing, bird):
    camera = Camera(scale, 170.0, GROUND_ROW)
    floor, bodies, hills = FOOTINGS[footing]
    width, height = SIZES[scale]
    sling = PixelBox(163, int(camera.to_pixels((0, floor))[1]) - height, width, height)
    return draw_play(Scene(camera, camera.box_to_metres(sling), (bird, Bird.YELLOW), bodies, hills), 0), sling


def slender_patches(picture, hues, fewest, fullest):
    """What BamBirds takes for a sling: a tall patch in a range of hues, with a rather empty box."""
    hue = cv2.cvtColor(picture.astype(np.float32), cv2.COLOR_RGB2HSV)[..., 0]
    patches = cv2.connectedComponentsWithStats(((hues[0] < hue) & (hue < hues[1])).view(np.uint8))[2][1:]
    return [
        PixelBox(x, y, width - 1, height - 1)
        for x, y, width, height, pixels in patches.tolist()
        if fewest < pixels < fullest * width * height and height > 2 * width
    ]


def as_bambirds_sees(picture):
    (outline,) = slender_patches(picture, (15.5, 25.4), 60, 0.4)
    (sling,) = slender_patches(picture[: outline.y + outline.height], (15.5, 84.7), 130, 0.6)
    return sling


@pytest.mark.parametrize("footing", FOOTINGS)
@pytest.mark.parametrize("scale", SIZES)
def test_bambirds_and_our_vision_find_the_sling_under_each_bird(scale, footing):
    for bird in Bird:
        picture, sling = drawn(scale, footing, bird)
        assert find_sling(picture, classify(picture), GROUND_ROW) == sling
        seen = as_bambirds_sees(picture)
        assert seen.width + seen.height == pytest.approx(sling.width + sling.height, rel=0.06)
        assert seen.x + seen.width / 2 == pytest.approx(sling.x + sling.width / 2, abs=1)
        # Further from its sprite's proportions, it would replace the height.
        assert seen.height == pytest.approx(201 / 65 * seen.width, abs=7)


@pytest.mark.parametrize("bird", Bird)
def test_no_crest_rises_above_a_wide_sling(bird):
    # BamBirds would drop all that is over 10 px to the left of it.
    picture, sling = drawn(20, "ground", bird)
    assert as_bambirds_sees(picture).y == sling.y + 1


def test_bambirds_gets_the_box_that_it_gets_from_the_game():
    # On the game's level 5, MBR reports (180, 326, 15, 57) and BamBirds (179, 327, 17, 55).
    picture, sling = drawn(10.8, "ground", Bird.RED)
    assert np.subtract(as_bambirds_sees(picture), sling).tolist() == [-1, 1, 2, -2]

"""The full look at a picture."""

from dataclasses import dataclass

import numpy as np

from vision.birds import SeenBird, bird_on_sling, waiting_birds
from vision.ground import has_turf
from vision.page import read_page
from vision.pigs import find_pigs
from vision.sling import rough_scale
from vision.structure import make_stand, read_structure
from vision.trail import find_trail
from vision.view import view_of
from world.camera import Picture
from world.catalogue import FORMS
from world.scene import Material, Page, Point, Scene


@dataclass(frozen=True, slots=True)
class Sight:
    page: Page
    score: int | None = None
    """The running score, or the final one on the won page."""
    scene: Scene | None = None
    trail: tuple[Point, ...] = ()
    """The dots of the last shot's free flight, in pixels from left to right."""
    problem: str | None = None
    """Why a playing page gave no scene."""
    birds: tuple[SeenBird, ...] = ()
    """Where the scene's birds are, in pixels."""
    is_real: bool = False
    """Whether the scene was read from the real game's art, and not from the arena's."""


def see(picture: Picture) -> Sight:
    page, score = read_page(picture)
    if page is not Page.PLAYING:
        return Sight(page, score)
    classes, ground_y, sling, problem, width = view_of(picture)
    if problem or sling is None:
        return Sight(page, score, problem=problem)
    picture, classes = np.ascontiguousarray(picture[:, :width]), classes[:, :width]
    loaded = bird_on_sling(picture, sling)
    birds = (*([loaded] if loaded else []), *waiting_birds(picture, classes, sling, ground_y))
    pigs = find_pigs(classes, rough_scale(sling))
    structure = read_structure(picture, sling, ground_y, [(pig.x, pig.y, pig.radius) for pig in pigs])
    camera = structure.camera
    bodies = []
    for pig in pigs:
        x, y = camera.to_metres((pig.x, pig.y)).tolist()
        bodies.append(FORMS[pig.form].body(Material.PIG, x, y, health=pig.health))
    scene = Scene(
        camera,
        camera.box_to_metres(sling),
        tuple(seen.bird for seen in birds),
        (*structure.bodies, *bodies),
        structure.hills,
        loaded=loaded is not None,
    )
    trail = find_trail(picture, classes, sling, ground_y)
    return Sight(page, score, make_stand(scene), trail, birds=birds, is_real=has_turf(picture, ground_y))

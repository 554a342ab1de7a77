"""Tells from a level's geometry alone whether simulating it would take very long."""

import itertools

import numpy as np
import shapely

from world.camera import Floats
from world.geometry import convex_parts, outline, polygons
from world.scene import Body, Scene, Shape

MAX_PAIRS = 50_000
"""Of pieces that may collide. A wall of 2,000 blocks has 8,000."""

_NEAR = 0.2
"""Metres between the boxes around two pieces, within which an engine keeps track of the pair."""


def is_crowded(scene: Scene) -> bool:
    """An engine cuts outlines into convex pieces, and works on each pair whose upright boxes are near."""
    loose = [_pieces(body) for body in scene.bodies]
    fixed = [piece for hill in scene.hills for piece in convex_parts(np.array(hill))]
    owners = np.repeat(np.arange(len(loose) + 1), [*map(len, loose), len(fixed)])
    bounds = shapely.bounds(polygons(itertools.chain(*loose, fixed))).reshape(-1, 4)
    boxes = shapely.box(*(bounds + _NEAR / 2 * np.array((-1, -1, 1, 1))).T)
    tree = shapely.STRtree(boxes)
    # Piece by piece, since a list of all the pairs might not fit into memory.
    pairs = (
        np.count_nonzero(owners[tree.query(box)] > owner)
        for box, owner in zip(boxes, owners, strict=True)
        if owner < len(loose)
    )
    return any(total > MAX_PAIRS for total in itertools.accumulate(pairs))


def _pieces(body: Body) -> list[Floats]:
    is_hollow = body.shape in (Shape.HOLLOW_RECTANGLE, Shape.HOLLOW_TRIANGLE)
    return convex_parts(outline(body), is_hollow) if is_hollow or len(body.corners) > 3 else [outline(body)]

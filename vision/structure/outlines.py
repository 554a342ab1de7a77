"""Corrects the outlines of hills and props by the blocks that touch them.

A block of the catalogue is placed to a fraction of a pixel, whereas a traced outline can be two pixels off.
"""

from dataclasses import replace

import numpy as np
import shapely

from vision.structure.oddities import as_outline
from world.geometry import outline, polygons
from world.scene import Body, Outline, Scene, Shape

_ERROR = 2.0
"""Pixels by which a traced edge may be off."""
_STEEPEST = 0.6
"""The slope up to which an edge can carry a block."""
_LEAST_KEPT, _FINEST = 0.7, 0.01


def fit_to_blocks(scene: Scene) -> Scene:
    blocks = polygons(outline(it) for it in scene.bodies if it.form and it.shape is not Shape.BALL)
    if not len(blocks):
        return scene
    error, tree = _ERROR / scene.camera.pixels_per_metre, shapely.STRtree(blocks)
    return replace(
        scene,
        hills=tuple(_trimmed(_levelled(hill, tree, error), tree, error / 3) for hill in scene.hills),
        bodies=tuple(_trimmed_body(it, tree) if it.shape is Shape.POLYGON else it for it in scene.bodies),
    )


def _levelled(hill: Outline, blocks: shapely.STRtree, error: float) -> Outline:
    """Raises or lowers each upper edge to the blocks that rest on it."""
    corners = np.array(hill)
    ends = np.column_stack([np.arange(len(hill)), np.roll(np.arange(len(hill)), -1)])
    run, rise = (corners[ends[:, 1]] - corners[ends[:, 0]]).T
    is_upper = (run < 0) == shapely.is_ccw(shapely.LinearRing(corners))
    moves, lengths = np.zeros(len(hill)), np.zeros(len(hill))
    for edge in ends[is_upper & (abs(rise) < _STEEPEST * abs(run))]:
        (left, low), (right, high) = sorted(corners[edge].tolist())
        band = shapely.buffer(shapely.LineString(corners[edge]), 2 * error, cap_style="flat")
        gaps = []
        for part in shapely.intersection(blocks.geometries[blocks.query(band, "intersects")], band):
            x, y = shapely.get_coordinates(part).T
            gaps.append((y - np.interp(x, (left, right), (low, high))).min(initial=np.inf))
        if resting := [gap for gap in gaps if abs(gap) < error]:
            moves[edge] += np.median(resting) * (right - left)
            lengths[edge] += right - left
    corners[:, 1] += moves / np.maximum(lengths, 1e-9) * (corners[:, 1] > 0)
    return as_outline(corners) if shapely.Polygon(corners).is_valid else hill


def _trimmed_body(body: Body, blocks: shapely.STRtree) -> Body:
    corners = np.array(_trimmed(as_outline(outline(body)), blocks, 0))
    return replace(body, corners=as_outline(corners - (body.x, body.y)))


def _trimmed(ring: Outline, blocks: shapely.STRtree, depth: float) -> Outline:
    """Without what lies deeper than that inside a block."""
    whole = shapely.make_valid(shapely.Polygon(ring), method="structure")
    near = shapely.buffer(blocks.geometries[blocks.query(whole, "intersects")], -depth, join_style="mitre")
    if not shapely.intersects(whole, near).any():
        return ring
    rest = whole.difference(shapely.union_all(near)).simplify(_FINEST)
    kept = max(shapely.get_parts(rest), key=shapely.area, default=shapely.Polygon())
    is_enough = kept.area > _LEAST_KEPT * whole.area
    return as_outline(shapely.get_coordinates(kept.exterior)[:-1]) if is_enough else ring

"""The joints of a file.

The organisers' editor renumbers blocks and keeps the joints, so most name a block that is gone, or another
one far away. Only welds between neighbours are believed.
"""

from collections.abc import Mapping
from dataclasses import replace

import shapely

from arena.chrome.schema import WELD, Joint
from world.geometry import outline
from world.scene import Body

_WIDEST_GAP = 0.3
"""Metres."""


def welded(
    joints: Mapping[int, Joint], bodies: Mapping[int, Body], fixed: Mapping[int, Body]
) -> tuple[list[Body], list[str]]:
    """The bodies with their welds, and a remark for each joint that is left out. All go by their keys' N."""
    blocks = {**bodies, **fixed}
    welds: dict[int, list[int]] = {number: [] for number in bodies}
    remarks = []
    for weld, joint in enumerate(joints.values(), 1):
        ends = {joint.index1 + 1, joint.index2 + 1}
        if not ends <= blocks.keys():
            remarks.append("joint to a missing block left out")
        elif joint.type != WELD:
            remarks.append(f"joint of type {joint.type} left out")
        elif len(ends) == 2 and _gap(*(blocks[end] for end in ends)) > _WIDEST_GAP:
            remarks.append("weld between distant blocks left out")
        elif len(ends) == 2:
            for end in ends & bodies.keys():
                welds[end].append(0 if ends & fixed.keys() else weld)
    return [replace(body, welds=tuple(welds[number])) for number, body in bodies.items()], remarks


def _gap(first: Body, second: Body) -> float:
    return float(shapely.Polygon(outline(first)).distance(shapely.Polygon(outline(second))))

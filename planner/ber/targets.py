"""Which nodes of the tree a bird can hit, and with which shot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from planner.aim.aiming import Aiming
from planner.aim.official import Trajectories
from planner.ber.airspace import Airspace, Contact, Flags, Lines
from planner.ber.taps import tap_percent, tapped_shot
from planner.ber.tree import PIG_REACH, Kind, Node, build_tree
from world.camera import SCREEN_WIDTH, Floats
from world.flight import Shot
from world.scene import Bird, Point, Scene

_PRIZES = (Kind.PIG, Kind.TNT)
"""Worth a shot even through other nodes."""
_ROLLERS = (Kind.ROLLING_WOOD, Kind.ROLLING_STONE)

# In pixels.
_PAST_LAST_PIG = 5
_NEAREST_TARGET = 10
_TALL = 10
_SHELTER_PROBE = 2.5
_WORST_AIM = 15
_EGG_RADIUS = 4
_EGG_HEIGHTS = range(30, 151, 20)

_ALONG = np.linspace(0, 1, 25)
_LOW, _HIGH = 0, 1


class Features(NamedTuple):
    """The thesis's x1, x2 and x3."""

    weight: float
    weight_above: float
    distance: float
    """To the nearest pig; for a pig or TNT, the depth of its shelter. From 0 to 1."""


@dataclass(frozen=True, slots=True)
class Candidate:
    node: int
    """Its place in the tree."""
    kind: Kind
    features: Features
    shot: Shot
    point: Point
    """The pixel aimed at."""


class _Aim(NamedTuple):
    node: int
    point: Point
    pull: float
    is_high: bool
    line: shapely.LineString


class Targets:
    def __init__(self, scene: Scene, trajectories: Aiming | None = None) -> None:
        self.tree = build_tree(scene)
        self._trajectories = trajectories or Trajectories.of(scene)
        self._airspace = Airspace(scene, self.tree)
        self._ground = scene.camera.ground_y

    def candidates(self, bird: Bird) -> list[Candidate]:
        """The preferred shot at each feasible node."""
        places = list(self._worth_hitting())
        if bird is Bird.WHITE:
            return self._egg_drops([place for place in places if not self.tree[place].parents])
        blocks = [place for place in places if self.tree[place].kind not in _PRIZES]
        prizes = [place for place in places if self.tree[place].kind in _PRIZES]
        return self._at_prizes(prizes, bird) + self._at_blocks(blocks, bird)

    def flight(self, pull: float) -> Floats:
        """The pixels of a bird's path through empty air, to the ground or the screen's edge."""
        columns = np.arange(self._trajectories.reference[0], SCREEN_WIDTH, 2.0)
        path = np.column_stack([columns, self._trajectories.rows(pull, columns)])
        return path[: max(2, np.count_nonzero(path[:, 1] <= self._ground) + 1)]

    def target_of(self, shot: Shot, bird: Bird) -> Candidate | None:
        """What a shot is a shot at: the node under its egg, a pig or TNT on its path, or the first node."""
        if math.cos(shot.angle) <= 0 or shot.power < 1:  # the features describe full pulls
            return None
        line = shapely.LineString(self.flight(shot.angle))
        hill = self._airspace.first_hill_column(line)
        contacts = [contact for contact in self._airspace.contacts(line, _SHELTER_PROBE) if contact.x <= hill]
        egg = self._trajectories.column_at(shot.angle, shot.tap)
        if bird is Bird.WHITE and shot.tap and egg < min([hill, *(contact.x for contact in contacts)]):
            return self._under_egg(shot, egg)
        if not contacts:
            return None
        hit = next((contact for contact in contacts if self.tree[contact.node].kind in _PRIZES), contacts[0])
        return self._candidate(hit.node, shot, (hit.x, hit.y), None if hit == contacts[0] else contacts[0])

    def _under_egg(self, shot: Shot, column: float) -> Candidate | None:
        row = float(self._trajectories.rows(shot.angle, column))
        under = [
            place
            for place, node in enumerate(self.tree)
            if node.left - _EGG_RADIUS <= column <= node.right + _EGG_RADIUS and node.top > row
        ]
        place = min(under, key=lambda place: self.tree[place].top, default=None)
        return None if place is None else self._candidate(place, shot, (column, row), None)

    def _worth_hitting(self) -> Iterator[int]:
        last_pig = max((node.right for node in self.tree if node.kind is Kind.PIG), default=math.inf)
        nearest = self._trajectories.reference[0] + _NEAREST_TARGET
        for place, node in enumerate(self.tree):
            if node.left > nearest and (node.centre[0] <= last_pig + _PAST_LAST_PIG or node.kind in _ROLLERS):
                yield place

    def _at_blocks(self, places: list[int], bird: Bird) -> list[Candidate]:
        wishes = [(place, *spot) for place in places for spot in _spots(self.tree[place])]
        first_clear: dict[int, _Aim] = {}
        for aim in self._clear_of_nodes(self._aims(wishes)):
            first_clear.setdefault(aim.node, aim)
        return [self._aimed(aim, bird) for aim in first_clear.values()]

    def _at_prizes(self, places: list[int], bird: Bird) -> list[Candidate]:
        least_sheltered: dict[int, Candidate] = {}
        for aim in self._aims([(place, self.tree[place].centre, _LOW) for place in places]):
            contacts = self._airspace.contacts(aim.line, _SHELTER_PROBE)
            candidate = self._aimed(aim, bird, next((it for it in contacts if it.node != aim.node), None))
            rival = least_sheltered.get(aim.node)
            if rival is None or candidate.features.distance < rival.features.distance:
                least_sheltered[aim.node] = candidate
        return list(least_sheltered.values())

    def _egg_drops(self, places: list[int]) -> list[Candidate]:
        spots = [(place, self.tree[place].centre[0], self.tree[place].top) for place in places]
        wishes = [(place, (x, top - height), _LOW) for place, x, top in spots for height in _EGG_HEIGHTS]
        aims = self._clear_of_nodes(self._aims(wishes))
        falls = [shapely.LineString([it.point, (it.point[0], self.tree[it.node].top - _TALL)]) for it in aims]
        by_node: dict[int, list[_Aim]] = {}
        for aim in _without(aims, self._airspace.meet_hill(np.array(falls, dtype=object))):
            by_node.setdefault(aim.node, []).append(aim)
        # The middle height leaves most room for an error of aim.
        usable = ([aim for aim in found if not aim.is_high] or found for found in by_node.values())
        return [self._aimed(found[len(found) // 2], Bird.WHITE) for found in usable]

    def _aims(self, wishes: list[tuple[int, Point, int]]) -> list[_Aim]:
        """For each node, point and preferred arc, the arcs that are in range and meet no hill."""
        if not wishes:
            return []
        pulls = self._trajectories.aim([point for _, point, _ in wishes]).tolist()
        arcs = [
            (place, point, both[arc], arc == _HIGH)
            for (place, point, preferred), both in zip(wishes, pulls, strict=True)
            for arc in (preferred, 1 - preferred)
            if not math.isnan(both[arc])
        ]
        if not arcs:
            return []
        lines, is_astray = self._lines(np.array([arc[2] for arc in arcs]), np.array([arc[1] for arc in arcs]))
        aims = [_Aim(*arc, line) for arc, line in zip(arcs, lines, strict=True)]
        return _without(aims, is_astray | self._airspace.meet_hill(lines))

    def _lines(self, pulls: Floats, points: Floats) -> tuple[Lines, Flags]:
        """Each flight up to its point, and whether it misses that point badly."""
        start = self._trajectories.reference[0]
        columns = start + (points[:, :1] - start) * _ALONG
        rows = self._trajectories.rows(pulls[:, None], columns)
        # The official aim and its flight disagree by a few pixels; lean the flight onto the point.
        gaps = points[:, 1] - rows[:, -1]
        slopes = (rows[:, -1] - rows[:, -2]) / (columns[:, -1] - columns[:, -2])
        lines = shapely.linestrings(np.stack([columns, rows + gaps[:, None] * _ALONG], axis=-1))
        return np.asarray(lines), np.abs(gaps) / np.hypot(1, slopes) > _WORST_AIM

    def _clear_of_nodes(self, aims: list[_Aim]) -> list[_Aim]:
        lines, owners = (
            np.array([aim.line for aim in aims], dtype=object),
            np.array([aim.node for aim in aims]),
        )
        return _without(aims, self._airspace.meet_other_node(lines, owners)) if aims else []

    def _aimed(self, aim: _Aim, bird: Bird, shelter: Contact | None = None) -> Candidate:
        # A tap does nothing once the bird has hit something.
        collision = shelter.x if shelter else aim.point[0]
        shot = tapped_shot(self._trajectories, aim.pull, collision, tap_percent(bird, aim.is_high))
        return self._candidate(aim.node, shot, aim.point, shelter)

    def _candidate(self, place: int, shot: Shot, point: Point, shelter: Contact | None) -> Candidate:
        node = self.tree[place]
        distance = node.pig_distance
        if node.kind in _PRIZES:
            distance = min(1, math.dist(node.centre, (shelter.x, shelter.y)) / PIG_REACH) if shelter else 0
        return Candidate(place, node.kind, Features(node.weight, node.weight_above, distance), shot, point)


def _spots(node: Node) -> list[tuple[Point, int]]:
    """Where to hit a block and on which arc, best first."""
    x, y = node.centre
    if not node.fills_box:
        return [((x, y), _LOW)]
    upper_side = [((node.left, node.top + node.height / 4), _LOW)] if node.height > _TALL else []
    return [*upper_side, ((node.left, y), _LOW), ((x, node.top), _HIGH)]


def _without(aims: list[_Aim], unusable: Flags) -> list[_Aim]:
    return [aim for aim, is_unusable in zip(aims, unusable, strict=True) if not is_unusable]

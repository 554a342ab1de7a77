"""How exposed each pig is to a direct shot."""

from typing import NamedTuple

import numpy as np

from planner.shots.obstacles import hill_obstacles
from world.camera import Floats
from world.catalogue import full_strength
from world.constants import GRAVITY, Flight
from world.scene import Material, Scene

_ALONG = np.linspace(0.3, 0.985, 48)
_BIRD = 0.3
_LAST_STRETCH = 12.0
"""Metres before a pig over which an arc counts as straight."""


class Shelter(NamedTuple):
    """One number for each pig."""

    cover: Floats
    """The strength of the blocks on the easier of its two arcs."""
    is_hidden: Floats
    """1 if it is out of range, or hills block both arcs."""


def shelter_of(scene: Scene, flight: Flight) -> Shelter:
    pigs = np.array([complex(it.x, it.y) for it in scene.pigs])[:, None]
    start = complex(*scene.pivot) - flight.run_up * (0.7 + 0.7j)
    way, speed = pigs - start, flight.speed
    room = speed**4 - GRAVITY * (GRAVITY * way.real**2 + 2 * way.imag * speed**2)
    launch = speed * np.exp(1j * np.arctan2(speed**2 + np.sqrt(room.clip(0)) * (-1, 1), GRAVITY * way.real))
    seconds = way.real / launch.real
    times = seconds[..., None] * _ALONG
    arcs = start + (launch[..., None] - 0.5j * GRAVITY * times) * times
    is_barred = hill_obstacles(scene.hills).hit(arcs).any(axis=-1) | (room < 0)
    cover = _cover(scene, pigs, np.angle(launch - 1j * GRAVITY * seconds))
    is_hidden = is_barred.all(axis=1)
    return Shelter(np.where(is_barred & ~is_hidden[:, None], np.inf, cover).min(axis=1), 1.0 * is_hidden)


def _cover(scene: Scene, pigs: Floats, headings: Floats) -> Floats:
    blocks = [it for it in scene.bodies if it.material not in (Material.PIG, Material.TNT)]
    rows = [(it.x, it.y, it.width, it.height, it.angle, it.health * full_strength(it)) for it in blocks]
    x, y, width, height, angle, strength = np.reshape(rows, (-1, 6)).T
    # Each block as the pig sees it, looking back along the arc.
    seen = (pigs[..., None] - (x + 1j * y)) * np.exp(-1j * headings[..., None])
    turn = angle - headings[..., None]
    breadth = np.abs(width * np.sin(turn)) + np.abs(height * np.cos(turn))
    is_in_the_way = (np.abs(seen.imag) < breadth / 2 + _BIRD) & (seen.real > 0) & (seen.real < _LAST_STRETCH)
    return np.asarray(is_in_the_way @ strength)

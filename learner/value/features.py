"""What the value model sees of a position."""

import math

import numpy as np

from planner.shots.shelter import shelter_of
from world.camera import Floats
from world.catalogue import full_strength
from world.constants import Flight
from world.scene import Bird, Material, Scene

HORIZON = 5
"""Birds beyond these count only for their bonus."""

_BIRDS = list(Bird)
_BLASTS = [_BIRDS.index(Bird.BLACK), _BIRDS.index(Bird.WHITE)]
_COUNTS = np.arange(1.0, HORIZON + 1)
_FLIGHT = Flight()
_USUAL_COVER, _USUAL_BLOCKS = 80.0, 30

# In metres.
_BLOWS, _TNT_REACH = (3.0, 9.0), 4.0


def clearing_rows(scene: Scene, sees_shelter: bool = True) -> tuple[Floats, Floats]:
    """The burdens and the means, each with one row for each number of birds that may be spent.

    No burden falls if a pig is added or healed, and the means do not depend on the pigs.
    No row depends on later birds.
    """
    pigs, kinds = scene.pigs, _kinds(scene)
    cover, is_hidden = (
        shelter_of(scene, _FLIGHT) if sees_shelter else (np.full(len(pigs), _USUAL_COVER), np.zeros(1))
    )
    hardness = np.log1p(cover / _USUAL_COVER)
    places = np.array([complex(it.x, it.y) for it in pigs])
    gaps = np.diff(np.sort(places.real))
    tnt = np.array([complex(it.x, it.y) for it in scene.tnt])
    is_far_from_tnt = (np.abs(places[:, None] - tnt) > _TNT_REACH).all(axis=1)
    facts = np.array(
        [
            math.log(len(pigs)),
            # How many blows of each width it takes to cover the pigs.
            *(math.log1p((gaps / width).clip(max=1).sum()) for width in _BLOWS),
            np.abs(places - places[:, None]).max() / 10,
            hardness.max(),
            math.log1p(hardness.sum()),
            is_hidden.max(),
            math.log1p(max(it.health * full_strength(it) for it in pigs) / 10),
            math.log1p(is_far_from_tnt.sum()),
        ]
    )
    counts = _COUNTS[: len(kinds), None]
    shares = np.cumsum(kinds, axis=0) / counts
    # Blasts reach through cover.
    no_blasts = 1 - shares[:, _BLASTS].sum(axis=1, keepdims=True)
    burdens = np.hstack([facts + 0 * counts, facts / counts, no_blasts * hardness.max()])
    return burdens, np.hstack([np.ones_like(counts), 1 / counts, np.log(counts), shares])


def wrecking_rows(scene: Scene) -> Floats:
    """One row for each of the next birds. They do not depend on the pigs."""
    kinds = _kinds(scene)
    plenty = math.sqrt(sum(it.material is not Material.PIG for it in scene.bodies) / _USUAL_BLOCKS)
    return np.hstack([kinds * plenty, np.full((len(kinds), 2), (1, bool(scene.tnt)))])


def _kinds(scene: Scene) -> Floats:
    return np.eye(len(_BIRDS))[[_BIRDS.index(bird) for bird in scene.birds[:HORIZON]]]

"""Nudges bodies so that a scene stands still when it is simulated.

Each body hangs on springs from the pose that it was seen in, sinks under its weight, and is pushed by stiff
contacts. The poses of least energy have no deeper overlaps than resting bodies do, and every body rests on
what is just below it.
"""

from dataclasses import replace

import numpy as np
from scipy import linalg, sparse

from vision.structure.contacts import FIXED, Contacts, Parts
from vision.structure.cores import Points
from vision.structure.outlines import fit_to_blocks
from world.camera import Floats
from world.scene import Scene, Shape

SLOP = 0.008
"""Metres by which resting bodies sink into each other. Without it a tall stack would be lifted."""
_REACH = 0.3
"""Metres. A wider gap is real, and a deeper overlap is a misreading."""
_FURTHEST_MOVE = (_REACH, _REACH, np.pi / 4)
_SINKING = 0.1
"""Metres that a body would sink if its support gave way."""
_SIDEWAYS_STIFFNESS = 6.0
"""Stands in for friction."""
_BALL_STIFFNESS = 0.1
"""Balls and pigs give way, or they would wedge their supports apart."""
_TOUCHING = 0.15
_CLING = 0.3
"""Bodies that were seen touching, one above the other, are drawn together. It closes the joints of arches."""
_CONTACT_SOFTNESS = 1e-4
_MOST_STEPS = 20
_PRECISION = 1e-5
_ROUNDS = 2


def make_stand(scene: Scene) -> Scene:
    """Removes overlaps and seats bodies on their supports. One that was seen in mid-air stays there."""
    if not scene.bodies:
        return scene
    scene = fit_to_blocks(scene)
    parts = Parts(scene)
    seen = np.array([(body.x, body.y, body.angle) for body in scene.bodies])
    springs = _springs(np.array([(body.width, body.height) for body in scene.bodies]), seen[:, 2])
    springs[[body.shape is Shape.BALL for body in scene.bodies]] *= _BALL_STIFFNESS
    is_polygon = np.array([*(body.shape is Shape.POLYGON for body in scene.bodies), False])
    poses = seen.copy()
    for _ in range(_ROUNDS):
        places = poses[:, 0] + 1j * poses[:, 1]
        contacts = parts.contacts(places, poses[:, 2], _REACH)
        if not len(contacts.gap):
            break
        # A polygon was trimmed to its neighbours, so any overlap comes from cutting it into convex parts.
        is_trimmed = is_polygon[contacts.first] | is_polygon[contacts.second]
        contacts = contacts._replace(gap=np.where(is_trimmed, contacts.gap.clip(0), contacts.gap) + SLOP)
        wanted = seen - poses
        wanted[:, 1] -= _SINKING * _is_supported(contacts, len(seen))
        poses += _least_energy(contacts, places, springs, wanted)
        poses = np.clip(poses, seen - _FURTHEST_MOVE, seen + _FURTHEST_MOVE)
    bodies = (
        replace(body, x=x, y=y, angle=angle)
        for body, (x, y, angle) in zip(scene.bodies, poses.tolist(), strict=True)
    )
    return replace(scene, bodies=tuple(bodies))


def _springs(sizes: Floats, angles: Floats) -> Floats:
    """Each body's stiffness against moving sideways, moving up and turning."""
    cos, sin = np.cos(angles) ** 2, np.sin(angles) ** 2
    long, short = sizes.T**2
    turning = (long * cos + short * sin + _SIDEWAYS_STIFFNESS * (long * sin + short * cos)) / 12 + 0.01
    weight = np.sqrt(sizes.prod(axis=1)) + 0.01
    return np.column_stack([_SIDEWAYS_STIFFNESS * weight, weight, turning * weight])


def _is_supported(contacts: Contacts, count: int) -> Floats:
    supported = np.zeros(count + 1)
    supported[contacts.second[contacts.normal.imag > 0.2]] = 1
    supported[contacts.first[contacts.normal.imag < -0.2]] = 1
    return supported[:FIXED]


def _least_energy(contacts: Contacts, places: Points, springs: Floats, wanted: Floats) -> Floats:
    """The move of each body, by a primal-dual interior-point method. Each step is a banded system."""
    count = len(places)
    pairs = np.column_stack([contacts.first, contacts.second])
    pushes = contacts.normal[:, None] * (-1, 1) * (pairs != FIXED)
    pairs = np.where(pairs == FIXED, pairs[:, ::-1], pairs)
    torques = ((contacts.point[:, None] - places[pairs]).conj() * pushes).imag
    slopes = np.stack([pushes.real, pushes.imag, torques], axis=2).reshape(-1, 6)

    touching = sparse.csr_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(count, count))
    order = sparse.csgraph.reverse_cuthill_mckee(touching)
    rank = np.argsort(order)
    unknowns = (3 * rank[pairs][..., None] + np.arange(3)).reshape(-1, 6)
    below = unknowns[:, :, None] - unknowns[:, None, :]
    slots = (np.maximum(below, 0) * 3 * count + unknowns[:, None, :]).reshape(-1, 36)
    products = (slopes[:, :, None] * slopes[:, None, :] * (below >= 0)).reshape(-1, 36)
    size = (below.max(initial=0) + 1) * 3 * count

    diagonal = springs[order].ravel()
    load = (springs * wanted)[order].ravel()
    cling = _CLING * springs[pairs, 1].min(axis=1) * np.abs(contacts.normal.imag) * (contacts.gap < _TOUCHING)
    move, force, slack = np.zeros(3 * count), np.full(len(pairs), 0.3), np.full(len(pairs), 0.05)
    for _ in range(_MOST_STEPS):
        aim = 0.1 * (force * slack).mean() / force
        stiffness = 1 / (slack / force + _CONTACT_SOFTNESS)
        bands = np.bincount(slots.ravel(), (products * stiffness[:, None]).ravel(), size).reshape(
            -1, 3 * count
        )
        bands[0] += diagonal
        push = stiffness * (aim + slack - contacts.gap) - cling
        pull = load + np.bincount(unknowns.ravel(), (slopes * push[:, None]).ravel(), 3 * count)
        best = linalg.solveh_banded(bands, pull, lower=True, check_finite=False)
        gap = contacts.gap + (slopes * best[unknowns]).sum(axis=1)
        new_force = stiffness * (aim + slack - gap)
        new_slack = gap + _CONTACT_SOFTNESS * new_force
        # Forces and gaps must stay positive.
        share = 0.98 / max(0.98, (1 - new_force / force).max(), (1 - new_slack / slack).max())
        move += share * (best - move)
        force += share * (new_force - force)
        slack += share * (new_slack - slack)
        if (force * slack).mean() < _PRECISION:
            break
    return move.reshape(count, 3)[rank]

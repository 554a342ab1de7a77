"""Fits the tap's delay, the blue split and the yellow boost to tap clouds and the dots beyond them."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from lab.shots.seen import SeenShot
from lab.workers import Mapper
from vision.pictures import load_picture
from vision.trail import cloud_along, specks_in_open_sky
from world.camera import Floats
from world.constants import GRAVITY, Flight
from world.flight import Motion, after_tap, coast, leave_sling
from world.scene import Bird

_ABILITIES = {Bird.BLUE: ("blue_kick", "blue_gap"), Bird.YELLOW: ("yellow_speed", "yellow_speed_per_slope")}
_FEWEST_CLOUDS = 10
_SEARCHED = np.arange(-0.2, 0.25, 0.004)
"""Seconds around the tap that was sent."""
_EARLIEST_TAP = 0.4
_NEAREST_DOT, _FARTHEST_DOT, _DOT_ERROR = 1.0, 22.0, 0.15


class _Tap(NamedTuple):
    bird: Bird
    delay: float
    motion: Motion
    dots: Floats


def fit_taps(start: Flight, shots: Sequence[SeenShot], mapper: Mapper) -> Flight:
    tapped = [
        (it, it.recorded.picture, it.recorded.after)
        for it in shots
        if it.bird in _ABILITIES and it.shot.tap > _EARLIEST_TAP and it.has_same_view and it.recorded.after
    ]
    taps = [tap for tap in mapper(functools.partial(_find_tap, start), tapped, "tap clouds") if tap]
    if len(taps) < _FEWEST_CLOUDS:
        return start
    flight = replace(start, tap_delay=float(np.median([tap.delay for tap in taps])))
    for bird, names in _ABILITIES.items():
        if len(own := [tap for tap in taps if tap.bird is bird]) >= _FEWEST_CLOUDS:
            flight = _fit_ability(flight, names, own)
    return flight


def _find_tap(flight: Flight, job: tuple[SeenShot, Path, Path]) -> _Tap | None:
    """None unless the bird was in open sky for all the time that is searched."""
    seen, before, after = job
    camera, launch = seen.scene.camera, leave_sling(seen.scene.pivot, seen.shot, flight)
    motions = [coast(launch, seen.shot.tap + delay) for delay in _SEARCHED.tolist()]
    pictures = load_picture(before), load_picture(after)
    specks, is_open = specks_in_open_sky(*pictures)
    cloud = cloud_along(
        pictures[1], is_open, camera.to_pixels([(it.position.real, it.position.imag) for it in motions])
    )
    if cloud is None:
        return None
    dots, at = camera.to_metres(specks), motions[cloud].position
    is_beyond = (dots[:, 0] > at.real + _NEAREST_DOT) & (
        np.hypot(*(dots - (at.real, at.imag)).T) < _FARTHEST_DOT
    )
    return _Tap(seen.bird, float(_SEARCHED[cloud]), motions[cloud], dots[is_beyond])


def _fit_ability(start: Flight, names: Sequence[str], taps: Sequence[_Tap]) -> Flight:
    def flight_at(values: Floats) -> Flight:
        return replace(start, **dict(zip(names, values.tolist(), strict=True)))

    def unexplained(values: Floats) -> float:
        """Counts dots rather than summing their distances, since many specks are no dots at all."""
        flight = flight_at(values)
        gaps = [
            np.min([_gaps(it, tap.dots) for it in after_tap(tap.bird, tap.motion, flight)], axis=0)
            for tap in taps
        ]
        return -float(np.exp(-0.5 * (np.concatenate(gaps) / _DOT_ERROR) ** 2).sum())

    values = np.array([getattr(start, name) for name in names])
    return flight_at(
        minimize(unexplained, values, method="Nelder-Mead", options={"xatol": 0.01, "fatol": 0.5}).x
    )


def _gaps(motion: Motion, dots: Floats) -> Floats:
    position, velocity = motion
    seconds = (dots[:, 0] - position.real) / velocity.real
    height = position.imag + (velocity.imag - GRAVITY / 2 * seconds) * seconds
    return np.asarray(
        np.abs(height - dots[:, 1]) / np.hypot(1, (velocity.imag - GRAVITY * seconds) / velocity.real)
    )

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

ABILITIES = {Bird.BLUE: ("blue_kick", "blue_gap"), Bird.YELLOW: ("yellow_speed", "yellow_speed_per_slope")}
_FEWEST_CLOUDS = 10
_SEARCHED = np.arange(-0.2, 0.25, 0.004)
"""Seconds around the tap that was sent."""
_EARLIEST_TAP = 0.4
_NEAREST_DOT, _FARTHEST_DOT, _DOT_ERROR = 1.0, 22.0, 0.15


class Tap(NamedTuple):
    bird: Bird
    delay: float
    motion: Motion
    dots: Floats


def find_taps(flight: Flight, shots: Sequence[SeenShot], mapper: Mapper) -> list[Tap]:
    tapped = [
        (it, it.recorded.picture, it.recorded.after)
        for it in shots
        if it.bird in ABILITIES and it.shot.tap > _EARLIEST_TAP and it.has_same_view and it.recorded.after
    ]
    return [tap for tap in mapper(functools.partial(_find_tap, flight), tapped, "tap clouds") if tap]


def fit_delay(start: Flight, taps: Sequence[Tap]) -> Flight:
    if len(taps) < _FEWEST_CLOUDS:
        return start
    return replace(start, tap_delay=float(np.median([tap.delay for tap in taps])))


def delay_errors(flight: Flight, taps: Sequence[Tap]) -> list[float]:
    return [abs(tap.delay - flight.tap_delay) for tap in taps]


def _find_tap(flight: Flight, job: tuple[SeenShot, Path, Path]) -> Tap | None:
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
    return Tap(seen.bird, float(_SEARCHED[cloud]), motions[cloud], dots[is_beyond])


def fit_ability(start: Flight, taps: Sequence[Tap]) -> Flight:
    """The taps are all of one kind of bird."""
    if len(taps) < _FEWEST_CLOUDS:
        return start
    names = ABILITIES[taps[0].bird]

    def flight_at(values: Floats) -> Flight:
        return replace(start, **dict(zip(names, values.tolist(), strict=True)))

    def unexplained(values: Floats) -> float:
        return sum(ability_errors(flight_at(values), taps))

    values = np.array([getattr(start, name) for name in names])
    return flight_at(
        minimize(unexplained, values, method="Nelder-Mead", options={"xatol": 0.01, "fatol": 0.5}).x
    )


def ability_errors(flight: Flight, taps: Sequence[Tap]) -> list[float]:
    """Counts unexplained dots rather than their distances, since many specks are no dots at all."""
    gaps = (
        np.min([_gaps(it, tap.dots) for it in after_tap(tap.bird, tap.motion, flight)], axis=0)
        for tap in taps
    )
    return [float((1 - np.exp(-0.5 * (it / _DOT_ERROR) ** 2)).sum()) for it in gaps]


def _gaps(motion: Motion, dots: Floats) -> Floats:
    position, velocity = motion
    seconds = (dots[:, 0] - position.real) / velocity.real
    height = position.imag + (velocity.imag - GRAVITY / 2 * seconds) * seconds
    return np.asarray(
        np.abs(height - dots[:, 1]) / np.hypot(1, (velocity.imag - GRAVITY * seconds) / velocity.real)
    )

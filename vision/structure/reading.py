"""From a picture to its structure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.ground import has_turf, zoom_from_ground
from vision.sling import pivot_of, rough_scale
from vision.structure.colours import Colours, Mask
from vision.structure.cores import Cores
from vision.structure.forms import WORST_MISFIT, FormFit, fit_forms
from vision.structure.grouping import first_fits, regroup
from vision.structure.hills import find_hills
from vision.structure.network import CellKind, Cells, forward, trained_layers
from vision.structure.oddities import as_outline, odd_body, platform
from vision.structure.zoom import zoom_from_blocks
from world.camera import SCREEN_HEIGHT, Camera, Floats, Picture, PixelBox
from world.scene import Body, Material, Outline, Shape

Disc = tuple[float, float, float]
"""x, y and radius in pixels."""

_ZOOMS = (4.0, 40.0)
_TURF = 1.0
"""Pixels by which the real game's bodies rest above the row that is read as the ground."""
# The buttons, the scores, and the zoom control.
_CONTROLS = (PixelBox(0, 0, 200, 60), PixelBox(624, 12, 216, 80), PixelBox(8, 366, 40, 114))
_SMALLEST_ODDITY = 0.35
"""Square metres of core. Less than that, and of no form, is a splinter or a speck."""
_FORMLESS_MISFIT = 1.4 * WORST_MISFIT
"""Short of this misfit, a block that is partly hidden is likelier than a shape outside the catalogue."""
_DAMAGE_STAGES = 4
_SLIT = 2.5


@dataclass(frozen=True, slots=True)
class Structure:
    camera: Camera
    bodies: tuple[Body, ...]
    """Blocks, TNT and props."""
    hills: tuple[Outline, ...]
    """Hills and fixed platforms."""


def read_structure(picture: Picture, sling: PixelBox, ground_y: float, pigs: Sequence[Disc]) -> Structure:
    """`sling` is the box that the official MBR detector gives."""
    above = picture[: int(np.clip(ground_y + 1, 2, SCREEN_HEIGHT)) // 2 * 2]
    guess = float(np.clip(rough_scale(sling), *_ZOOMS))
    colours = Colours(above, guess)
    cells = Cells(_without_controls(colours.attention()))
    cores = Cores(cells, forward(trained_layers(), cells, cells.patches(above)))

    if zoom := zoom_from_ground(picture, ground_y):
        fits = first_fits(cores, zoom)
    else:
        fits = first_fits(cores, guess)
        zoom = zoom_from_blocks(fits, guess)
        fits = fit_forms(cores, [found.group for found in fits], zoom)
    camera = Camera(zoom, int(sling.x + sling.width / 2), ground_y - _TURF * has_turf(picture, ground_y))

    bodies, hills = [], [it for it in find_hills(colours, zoom) if not _is_pouch(it, sling)]
    for found in regroup(cores, fits, zoom):
        if _is_something_else(found, sling, pigs, zoom):
            continue
        if found.kind is CellKind.PLATFORM:
            hills.append(platform(cores, found, camera))
        elif found.misfit < _FORMLESS_MISFIT:
            bodies.append(_block(found, camera))
        else:
            bodies.append(odd_body(cores, found, camera))
    return Structure(camera, tuple(bodies), tuple(_grounded(ring, camera) for ring in hills))


def _without_controls(attention: Mask) -> Mask:
    for x, y, width, height in _CONTROLS:
        attention[y // 2 : (y + height) // 2, x // 2 : (x + width) // 2] = 0
    return attention


def _is_pouch(ring: Floats, sling: PixelBox) -> bool:
    """The sling's leather is as dark as earth."""
    return bool((abs(ring - pivot_of(sling)) < sling.width).all())


def _is_something_else(found: FormFit, sling: PixelBox, pigs: Sequence[Disc], zoom: float) -> bool:
    """A speck, or a piece of the sling, of a waiting bird or of a pig."""
    # A small ball has so few pixels that a ring more or less spoils its fit.
    is_odd = found.misfit >= (_FORMLESS_MISFIT if found.roundness > 0.5 else WORST_MISFIT)
    is_small = found.area < _SMALLEST_ODDITY * zoom**2
    x, y = found.centre.real - sling.x, found.centre.imag - sling.y
    if (is_odd and is_small) or (-2 < x < sling.width + 2 and -zoom < y < sling.height - 2):
        return True
    if x < 0 and (is_small or found.kind is CellKind.PROP):
        return True
    if found.form.shape is Shape.HOLLOW_RECTANGLE and not is_odd:
        return False
    reach = 1.2 if found.misfit >= _FORMLESS_MISFIT else 0.8
    return any(abs(found.centre - complex(x, y)) < reach * radius for x, y, radius in pigs)


def _block(found: FormFit, camera: Camera) -> Body:
    x, y = camera.to_metres((found.centre.real, found.centre.imag)).tolist()
    return found.form.body(Material[found.kind.name], x, y, found.angle, _health(found.damage))


def _health(damage: float) -> float:
    """The game shows one more stage of cracks for each quarter lost. This is the middle of that stage."""
    stage = min(int(damage * _DAMAGE_STAGES + 0.35), _DAMAGE_STAGES - 1)
    return 1 - (stage + 0.5) / _DAMAGE_STAGES if stage else 1.0


def _grounded(ring: Floats, camera: Camera) -> Outline:
    """In metres, with no slit left between the ground and what stands on it."""
    corners = camera.to_metres(ring)
    corners[corners[:, 1] < _SLIT / camera.pixels_per_metre, 1] = 0
    return as_outline(corners)

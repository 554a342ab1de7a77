"""From a picture to its structure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from world.camera import Camera, Picture, PixelBox
from world.scene import SLING_SIZE, Body, Material, Outline, Shape

_COLOURS = {
    Material.WOOD: ((185, 100, 0), (255, 195, 100)),
    Material.ICE: ((80, 185, 236), (150, 222, 255)),
    Material.STONE: ((125, 125, 125), (175, 175, 175)),
}


@dataclass(frozen=True, slots=True)
class Structure:
    camera: Camera
    bodies: tuple[Body, ...]
    hills: tuple[Outline, ...]


def read_structure(
    picture: Picture, sling: PixelBox, ground_y: float, pigs: Sequence[tuple[float, float, float]]
) -> Structure:
    zoom = max(sling.width + sling.height, 1) / SLING_SIZE
    camera = Camera(zoom, int(sling.x + sling.width / 2), ground_y)
    free = np.zeros(picture.shape[:2], np.uint8)
    free[90 : int(ground_y), sling.x + 3 * sling.width :] = 255
    for x, y, radius in pigs:
        cv2.circle(free, (round(x), round(y)), round(radius), 0, -1)
    bodies = []
    for material, (low, high) in _COLOURS.items():
        mask = cv2.inRange(picture, np.array(low), np.array(high)) & free
        for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            centre, (width, height), degrees = cv2.minAreaRect(contour)
            if min(width, height) >= 1 and width * height >= 4:
                x, y = camera.to_metres(centre).tolist()
                size = (width + 2) / zoom, (height + 2) / zoom
                bodies.append(Body(material, Shape.RECTANGLE, x, y, *size, -math.radians(degrees)))
    earth = cv2.inRange(picture, np.array((40, 24, 10)), np.array((110, 75, 50)))
    earth[int(ground_y) + 1 :] = 0
    contours = cv2.findContours(earth, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    rings = [cv2.approxPolyDP(ring, 1.5, True)[:, 0] for ring in contours if cv2.contourArea(ring) > 100]
    hills = (tuple((x, y) for x, y in camera.to_metres(ring).tolist()) for ring in rings if len(ring) > 2)
    return Structure(camera, tuple(bodies), tuple(hills))

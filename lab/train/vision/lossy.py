"""What saving a picture in a lossy file does to it, for training vision."""

import io

import numpy as np
from numpy.random import Generator
from PIL import Image

from vision.pictures import undithered
from world.camera import Picture

_SMOOTHINGS = (Image.Resampling.BILINEAR, Image.Resampling.BICUBIC)


def degraded(picture: Picture, random: Generator) -> Picture:
    """As it is read back from a JPEG, a WebP, a smoothed double-size capture or a dithered palette."""
    image = Image.fromarray(picture)
    way = random.choice(("JPEG", "WEBP", "double", "dithered"), p=(0.58, 0.2, 0.14, 0.08))
    if way == "dithered":
        image = undithered(image.convert("P").convert("RGB"))
    elif way == "double":
        image = image.resize((2 * image.width, 2 * image.height), _SMOOTHINGS[random.integers(2)])
        image = (_saved(image, "JPEG", random) if random.random() < 0.4 else image).reduce(2)
    else:
        image = _saved(image, way, random)
    return np.array(image)


def _saved(image: Image.Image, kind: str, random: Generator) -> Image.Image:
    file = io.BytesIO()
    image.save(file, kind, quality=round(random.triangular(55, 72, 96)))
    return Image.open(file).convert("RGB")

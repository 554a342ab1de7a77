"""How much a lossy file costs vision: python -m benchmarks.lossy ../shared/real-game"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import cv2
from PIL import Image
from threadpoolctl import threadpool_limits

from benchmarks.blocks import count_matches, labels_of
from vision.pictures import find_pictures, load_picture
from vision.sight import see
from world.errors import InputError

HELD_OUT = ("06", "13", "18")
HELD_OUT_FILMS = ("black-bird", "gate-yellow", "tnt-b", "tower")
"""Of levels that the block network has seen no picture of. Their first and last frames are used."""
DOUBLE = (1680, 960)
FILES = {
    "JPEG 75": lambda image, path: image.save(path, "JPEG", quality=75),
    "JPEG 90": lambda image, path: image.save(path, "JPEG", quality=90),
    "WebP 80": lambda image, path: image.save(path, "WEBP", quality=80),
    "2x bilinear": lambda image, path: image.resize(DOUBLE, Image.Resampling.BILINEAR).save(path, "BMP"),
    "2x bicubic": lambda image, path: image.resize(DOUBLE, Image.Resampling.BICUBIC).save(path, "BMP"),
    "2x JPEG 75": lambda image, path: image.resize(DOUBLE, Image.Resampling.BILINEAR).save(path, "JPEG"),
    "WebP 75": lambda image, path: image.save(path, "WEBP", quality=75),
    "2x JPEG 40": lambda image, path: image.resize(DOUBLE).save(path, "JPEG", quality=40),
    "octree palette": lambda image, path: image.quantize(method=Image.Quantize.FASTOCTREE).save(path, "BMP"),
    "dithered palette": lambda image, path: image.convert("P").save(path, "BMP"),
}


def group_of(path):
    is_held_out = path.parent.name in HELD_OUT_FILMS or (
        path.parent.name == "levels" and path.name[:2] in HELD_OUT
    )
    return "held out" if is_held_out else "other openings" if path.stem.endswith("-1") else "other later"


def compare(lossless, path, save, scratch):
    """The lossless picture's blocks that the lossy file gives too, and whether birds and pigs agree."""
    save(Image.fromarray(load_picture(path)), scratch)
    try:
        scene = see(load_picture(scratch)).scene
    except InputError:
        return Counter(refused=1)
    labels = labels_of(lossless)
    if scene is None:
        return Counter(pictures=1, blocks=len(labels))
    right, seen = count_matches(scene, labels)
    same = (scene.birds, len(scene.pigs), len(scene.tnt)) == (
        lossless.birds,
        len(lossless.pigs),
        len(lossless.tnt),
    )
    return Counter(pictures=1, blocks=len(labels), right=right, invented=seen - right, same=same)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", nargs="+", choices=FILES, default=list(FILES))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        paths = find_pictures([options.data / "levels", options.data / "other-levels"])
        for name in HELD_OUT_FILMS:
            first, *_, last = find_pictures([options.data / "films" / name])
            paths += first, last
        scenes = {path: scene for path in paths if (scene := see(load_picture(path)).scene)}
        for name in options.files:
            groups = {group: Counter() for group in sorted(set(map(group_of, scenes)))}
            for path, scene in scenes.items():
                groups[group_of(path)] += compare(scene, path, FILES[name], Path(folder, "lossy"))
            whole = sum(groups.values(), Counter())
            shares = (
                f"{group} {it['right']} of {it['blocks']} ({it['right'] / max(it['blocks'], 1):.1%})"
                for group, it in (groups | {"all": whole}).items()
            )
            print(
                f"{name}: {', '.join(shares)}; {whole['invented']} others;",
                f"the same birds, pigs and TNT in {whole['same']} of {whole['pictures']};",
                f"{whole['refused']} refused",
            )


if __name__ == "__main__":
    main()

"""Vision on other views and on films: python -m benchmarks.views ../shared/real-game"""

import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.blocks import count_matches, labels_of
from lab.train.vision.birds import TRAINING_FILMS
from vision.glance import glance, is_still
from vision.pictures import find_pictures, load_picture
from vision.sight import see
from world.camera import GROUND_TILE, SCREEN_HEIGHT, SCREEN_WIDTH
from world.geometry import outline

ZOOMS = (8, 15.3, 20)
SCORE_PANELS = np.s_[15:90, 625:]
FRAMES_APART = 6
"""About as long as the client waits between two looks, in the films with most frames."""


def rescaled(picture, scene, zoom):
    """As the game would show it at that zoom, with the queue at the left edge; and the pixels' map."""
    factor, ground = zoom / scene.camera.pixels_per_metre, scene.camera.ground_y
    shift = np.array(
        [min(0, 12 - factor * min(bird.x for bird in see(picture).birds)), 400 - factor * ground]
    )
    level = picture.copy()
    level[:92] = level[92]
    warp = np.column_stack([factor * np.eye(2), shift])
    size = SCREEN_WIDTH, SCREEN_HEIGHT
    view = cv2.warpAffine(level, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    if factor < 1:  # beyond the old edge there is only sky, and the soil repeats
        edge, repeat = int(factor * 800 + shift[0]), round(5 * GROUND_TILE * zoom)
        view[:, edge:] = view[:, edge - repeat + np.arange(SCREEN_WIDTH - edge) % repeat]
        view[:398, edge:] = view[92, 0]
    view[SCORE_PANELS] = picture[SCORE_PANELS]
    return view, lambda pixels: np.asarray(pixels) * factor + shift


def report_zooms(data):
    names = json.loads((data / "labels.json").read_text("utf-8"))
    for zoom in ZOOMS:
        total = Counter()
        for name in names:
            picture = load_picture(data / name)
            scene = see(picture).scene
            view, moved = rescaled(picture, scene, zoom)
            if moved(scene.camera.to_pixels(scene.pivot))[1] < 110:
                continue
            corners = [moved(scene.camera.to_pixels(outline(body))) for body in scene.bodies]
            shown = [
                it
                for it, at in zip(scene.bodies, corners, strict=True)
                if at[:, 0].max() < 836 and at[:, 1].min() > 95
            ]
            cut = [it for it in scene.pigs if it not in shown]
            pigs = len(scene.pigs) - len(cut)
            labels = labels_of(replace(scene, bodies=tuple(shown)))
            for label in labels:
                label["x"], label["y"] = moved((label["x"], label["y"]))
            total.update(pictures=1, blocks=len(labels))
            if seen := see(view).scene:
                total.update(
                    scenes=1,
                    birds=int(seen.birds == scene.birds),
                    pigs=int(pigs <= len(seen.pigs) <= pigs + len(cut)),
                    found=count_matches(seen, labels, max(2, zoom / 5))[0],
                )
        print(
            f"{zoom} px/m, {total['pictures']} openings: {total['scenes']} scenes, the same birds in",
            f"{total['birds']}, the pigs in {total['pigs']}, {total['found']} of {total['blocks']} blocks",
        )


def report_films(data):
    """A film's last frame has all its waiting birds, and pigs only ever die."""
    totals = {"left out": Counter(), "trained on": Counter()}
    for folder in sorted((data / "films").iterdir()):
        pictures = [load_picture(path) for path in find_pictures([folder])]
        scenes, looks = [see(it).scene for it in pictures], [glance(it) for it in pictures]
        birds = Counter(scenes[-1].birds)
        birds += Counter(scenes[0].birds) - birds if scenes[0].loaded else Counter()
        pigs = np.array([look.pigs for look in looks])
        lost = np.flatnonzero(pigs < np.maximum.accumulate(pigs[::-1])[::-1])
        totals["trained on" if folder.name in TRAINING_FILMS else "left out"].update(
            frames=len(scenes),
            invented=sum(bool(Counter(scene.birds) - birds) for scene in scenes),
            lost=len(lost),
            trusted=sum(
                is_still(looks[max(frame - gap, 0)], looks[frame])
                for frame in lost
                for gap in (3, FRAMES_APART)
            ),
        )
    for name, total in totals.items():
        print(
            f"films {name}, {total['frames']} frames: {total['invented']} with a bird that is not there,",
            f"{total['lost']} without a pig that comes back, {total['trusted']} of those taken as still",
        )


def main(data):
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        report_zooms(data)
        report_films(data)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

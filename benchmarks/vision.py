"""Speed and accuracy of vision: python -m benchmarks.vision ../shared/real-game"""

import csv
import json
import statistics
import sys
from pathlib import Path
from time import process_time

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from arena.art import draw_play
from lab.levels.site import Site
from vision.glance import glance
from vision.pictures import find_pictures, load_picture
from vision.sight import see
from vision.sling import pivot_of
from world.scene import Bird, Material

REPEATS = 5


def milliseconds(job, *arguments):
    times = []
    for _ in range(REPEATS):
        start = process_time()
        job(*arguments)
        times.append(1000 * (process_time() - start))
    return statistics.median(times)


def wall(columns, rows):
    site = Site()
    for column in range(columns):
        y = 0
        for row in range(rows):
            material = (Material.WOOD, Material.ICE, Material.STONE)[(row + column) % 3]
            y = site.put("2x2", 18 + 1.5 * column, y, material)
    site.put("small pig", 20 + 1.5 * columns, 0)
    return site.scene(list(Bird))


def report_speed(data):
    pictures = [load_picture(path) for path in find_pictures([data / "levels", data / "other-levels"])]
    for look in (see, glance):
        times = [milliseconds(look, picture) for picture in pictures]
        print(
            f"{look.__name__}, {len(times)} real pictures:",
            f"median {np.median(times):.1f} ms, most {max(times):.1f}",
        )
    for columns, rows in ((5, 2), (10, 7), (20, 15)):
        scene = wall(columns, rows)
        picture = draw_play(scene, 0)
        print(
            f"{columns * rows} blocks of our art, {len(see(picture).scene.blocks)} seen:",
            f"see {milliseconds(see, picture):.1f} ms, glance {milliseconds(glance, picture):.1f} ms,",
            f"drawing {milliseconds(draw_play, scene, 0):.1f} ms",
        )


def tally(what, results):
    print(f"{what}: {sum(results)} of {len(results)}")


def report_pages(data, shots):
    for parity, name in ((1, "odd levels (fitted)"), (0, "even levels")):
        looks = [(glance(load_picture(data / s["after"])), s) for s in shots if int(s["level"]) % 2 == parity]
        tally(f"page, {name}", [look.page == shot["page"] for look, shot in looks])
        tally(
            f"score, {name}", [look.score == int(s["score_shown"]) for look, s in looks if s["score_shown"]]
        )


def report_birds_and_slings(data, shots):
    labels = json.loads((data / "labels.json").read_text("utf-8"))
    scenes = {name: see(load_picture(data / name)).scene for name in labels}
    tally("birds, labelled", [list(scenes[name].birds) == label["birds"] for name, label in labels.items()])
    tally("pigs, labelled", [len(scenes[name].pigs) == label["pigs"] for name, label in labels.items()])
    loaded, queues, misses = [], [], []
    for shot in (shot for shot in shots if shot["before"].endswith(".jpg")):
        scene = see(load_picture(data / shot["before"])).scene
        birds = labels[f"levels/{int(shot['level']):02}-1.png"]["birds"][int(shot["shot"]) - 1 :]
        loaded.append(scene.bird == shot["bird"])
        queues.append(list(scene.birds) == birds)
        point = np.floor(pivot_of(scene.camera.box_to_pixels(scene.sling)))
        misses.append(abs(point - (int(shot["x"]), int(shot["y"]))).max())
    tally("bird on the sling, JPEG", loaded)
    tally("whole queue, JPEG", queues)
    for pixels in (0, 1):
        tally(f"sling's reference point within {pixels} px, JPEG", [miss <= pixels for miss in misses])


def report_trails(data):
    found, misses = [], []
    for name, recorded in json.loads((data / "trails.json").read_text("utf-8")).items():
        dots = [
            dot for dot in see(load_picture(data / name)).trail if recorded[0][0] <= dot[0] <= recorded[-1][0]
        ]
        found.append(bool(dots))
        arc = np.polynomial.Polynomial.fit(*np.transpose(recorded), 2)
        misses += [abs(arc(x) - y) / np.hypot(1, arc.deriv()(x)) for x, y in dots]
    tally("trails found", found)
    print(
        "dots from the recorded arcs: median {:.2f} px, 99% within {:.2f}".format(
            *np.percentile(misses, (50, 99))
        )
    )


def main(data):
    with (data / "shots.csv").open(newline="", encoding="utf-8") as file:
        shots = list(csv.DictReader(file))
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        report_speed(data)
        report_pages(data, shots)
        report_birds_and_slings(data, shots)
        report_trails(data)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

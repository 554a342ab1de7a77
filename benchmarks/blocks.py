"""How well blocks and the zoom are read: python -m benchmarks.blocks ../shared/real-game"""

import argparse
import csv
import json
import math
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import least_squares, linear_sum_assignment
from threadpoolctl import threadpool_limits

from arena.art import draw_play
from benchmarks.vision import milliseconds, wall
from vision.pictures import find_pictures, load_picture
from vision.sight import see
from vision.structure import make_stand, read_structure
from world.camera import GROUND_ROW
from world.physics import Simulation
from world.scene import BUILDING_MATERIALS, SLING_SIZE

TOLERANCE = 2.0
STEEPEST_SHOT = math.radians(70)
NARROWEST_FAN = math.radians(20)  # shots that are more alike cannot tell the zoom from the pivot's place


def scene_of(path):
    return see(load_picture(path)).scene


def count_matches(scene, labels, tolerance=TOLERANCE):
    """The labels that have a block of their own with their material and form, and all blocks seen."""
    blocks = scene.made_of(*BUILDING_MATERIALS)
    agree = np.zeros((len(labels), len(blocks)), bool)
    for column, block in enumerate(blocks):
        centre = scene.camera.to_pixels((block.x, block.y))
        for row, label in enumerate(labels):
            is_alike = (block.material, block.form or "other") == (label["material"], label["form"])
            agree[row, column] = is_alike and math.dist(centre, (label["x"], label["y"])) <= tolerance
    return agree[linear_sum_assignment(agree, maximize=True)].sum(), len(blocks)


def labels_of(scene):
    """Its blocks as `count_matches` takes them."""
    blocks = scene.made_of(*BUILDING_MATERIALS)
    centres = (scene.camera.to_pixels((block.x, block.y)) for block in blocks)
    return [
        {"material": block.material, "form": block.form or "other", "x": x, "y": y}
        for block, (x, y) in zip(blocks, centres, strict=True)
    ]


def report_labels(data, folder):
    totals = np.zeros(3, int)
    for path in sorted(folder.glob("*.json")):
        labelled = json.loads(path.read_text("utf-8"))
        right, seen = count_matches(scene_of(data / labelled["picture"]), labelled["blocks"])
        print(f"{labelled['picture']}: {right} of {len(labelled['blocks'])} found, {seen - right} invented")
        totals += right, seen - right, len(labelled["blocks"])
    right, invented, labels = totals
    print(f"of {labels} {folder.name} blocks: {right / labels:.1%} found, {invented / labels:.1%} invented")


def report_tnt(data):
    labels = json.loads((data / "labels.json").read_text("utf-8"))
    right = sum(len(scene_of(data / name).tnt) == label["tnt"] for name, label in labels.items())
    print(f"TNT count exact: {right} of {len(labels)}")


def trail_misses(unknowns, shots):
    """Distances from the plain flight model, given the sling's size and the pivot's offset in pixels."""
    size, right, down = unknowns
    misses = []
    for x, y, angle, dots in shots:
        heading = np.array([math.cos(angle), -math.sin(angle)])
        start, (across, up) = np.array([x + right, y + down]) - 0.39 * size * heading, 2.875 * heading
        time = (dots[:, 0] - start[0]) / (across * size)
        height = start[1] + size * (up * time + time**2 / 2)
        misses.append((height - dots[:, 1]) / np.hypot(1, (up + time) / across))
    return np.concatenate(misses)


def report_zoom(data):
    with (data / "shots.csv").open(newline="", encoding="utf-8") as file:
        rows = {row["after"]: row for row in csv.DictReader(file)}
    zooms = defaultdict(list)
    for path in [*find_pictures([data / "levels"]), *(data / name for name in list(rows)[::4])]:
        if scene := scene_of(path):
            zooms[path.name[:2]].append(scene.camera.pixels_per_metre)
    spreads = [np.ptp(each) / np.median(each) for each in zooms.values()]
    print(
        f"zoom's range within a level, {sum(map(len, zooms.values()))} pictures: at most {max(spreads):.2%}"
    )

    flights = defaultdict(list)
    for name, dots in json.loads((data / "trails.json").read_text("utf-8")).items():
        x, y, dx, dy = (int(rows[name][key]) for key in ("x", "y", "dx", "dy"))
        if (angle := math.atan2(dy, -dx)) < STEEPEST_SHOT:
            flights[rows[name]["before"]].append((x, y, angle, np.array(dots)))
    errors = defaultdict(list)
    for name, shots in flights.items():
        if np.ptp([angle for _, _, angle, _ in shots]) < NARROWEST_FAN:
            continue
        scene = scene_of(data / name)
        size = least_squares(trail_misses, (70, 0, 0), loss="soft_l1", args=(shots,)).x[0]
        errors["zoom"].append(SLING_SIZE * scene.camera.pixels_per_metre / size - 1)
        errors["sling's box"].append(sum(scene.camera.box_to_pixels(scene.sling)[2:]) / size - 1)
    for name, each in errors.items():
        median, most = np.percentile(np.abs(each), (50, 100))
        print(f"{name} against the trails of {len(each)} levels: median {median:.2%} off, at most {most:.2%}")


def furthest_move(scene):
    """Pixels, in 3 s awake. Infinite if a body is lost."""
    with Simulation(scene, awake=True) as simulation:
        simulation.run(3.0)
        after = simulation.bodies()
    moves = (
        math.dist((body.x, body.y), (after[number].x, after[number].y)) if number in after else math.inf
        for number, body in enumerate(scene.bodies)
    )
    return max(moves, default=0) * scene.camera.pixels_per_metre


def report_standing(data):
    for folder in ("levels", "other-levels"):
        moves = {path.stem: furthest_move(scene_of(path)) for path in sorted((data / folder).glob("*-1.png"))}
        fallen = [name for name, move in moves.items() if move > TOLERANCE]
        print(f"{folder} that stand: {len(moves) - len(fallen)} of {len(moves)}; not {fallen}")


def structure_milliseconds(picture):
    scene = see(picture).scene
    camera = scene.camera
    pigs = [
        (*camera.to_pixels((pig.x, pig.y)), pig.width / 2 * camera.pixels_per_metre) for pig in scene.pigs
    ]
    reading = milliseconds(read_structure, picture, camera.box_to_pixels(scene.sling), GROUND_ROW, pigs)
    return reading + milliseconds(make_stand, scene)


def report_speed(data):
    pictures = map(load_picture, find_pictures([data / "levels", data / "other-levels"]))
    times = [structure_milliseconds(picture) for picture in pictures if see(picture).scene]
    print(
        f"reading and seating, {len(times)} pictures: median {np.median(times):.1f} ms, most {max(times):.1f}"
    )
    for columns, rows in ((5, 2), (10, 7), (20, 15)):
        print(f"{columns * rows} blocks: {structure_milliseconds(draw_play(wall(columns, rows), 0)):.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for name in ("held-out", "tuning"):
            report_labels(options.data, Path(__file__).parent / "labels" / name)
        for report in (report_tnt, report_zoom, report_standing, report_speed):
            report(options.data)


if __name__ == "__main__":
    main()

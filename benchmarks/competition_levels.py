"""How faithfully the game's level files are read: python -m benchmarks.competition_levels ../shared"""

import argparse
import csv
import math
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import shapely

from arena.chrome.reading import read_scene
from arena.chrome.schema import LevelFile
from arena.level_files import load_level, read_level_text
from vision.overlay import draw_scene
from vision.pictures import find_pictures, load_picture, save_picture
from vision.sight import Sight, see
from world.camera import SCREEN_WIDTH
from world.errors import InputError
from world.files import files_in
from world.geometry import outline
from world.scene import Material, Page
from world.settling import stands
from world.tuning import shipped_physics

FALL_METRES = 1.0
SIDE_MENU = 35
"""Columns that its handle covers."""


def report_standing(folder):
    files, standing, moves, fallen = files_in(folder, ".json"), [], [], []
    for file in files:
        try:
            scene = load_level(file).scene
        except InputError as error:
            print(error)
            continue
        standing.append([stands(scene), stands(scene, shipped_physics("other"))])
        written, _ = read_scene(LevelFile.model_validate_json(read_level_text(file)))
        each = [math.inf]
        if len(written.bodies) == len(scene.bodies):
            pairs = zip(written.bodies, scene.bodies, strict=True)
            each = [math.dist((old.x, old.y), (new.x, new.y)) for old, new in pairs]
        moves += each
        fallen.append(sum(move > FALL_METRES for move in each))
    median, most = np.percentile(moves, (50, 95), method="nearest")
    own, other = np.sum(standing, axis=0)
    print(
        f"{folder.name}: {len(standing)} of {len(files)} import, {own} stand when woken ({other} in the "
        f"other world), and in {fallen.count(0)} no body came to rest over {FALL_METRES:g} m "
        f"from its place in the file ({sum(fallen)} of {len(moves)} bodies did; "
        f"median {median:.2f} m, 95% within {most:.2f} m)"
    )


def body_offsets(scene, seen, materials):
    """Pixels from each body to the nearest like it that vision finds, if that has its centre on the body."""
    offsets = []
    for body in scene.made_of(*materials):
        shape = shapely.Polygon(scene.camera.to_pixels(outline(body))).buffer(2)
        alike = [it for it in seen.made_of(body.material) if it.form == body.form]
        centres = seen.camera.to_pixels(np.reshape([(it.x, it.y) for it in alike], (-1, 2)))
        inside = centres[shapely.contains_xy(shape, *centres.T)] - scene.camera.to_pixels((body.x, body.y))
        offsets += sorted(inside, key=np.linalg.norm)[:1]
    return np.reshape(offsets, (-1, 2))


def terrain_errors(scene, picture):
    """Pixels from the edge of the picture's dark brown to the edge of the level's terrain."""
    red, green, blue = cv2.medianBlur(picture, 3).astype(int).transpose(2, 0, 1)
    brown = ((red < 110) & (red > green + 4) & (green > blue)).astype(np.uint8)
    brown = cv2.morphologyEx(brown, cv2.MORPH_CLOSE, np.ones((3, 3)))
    sky = ((blue > 190) & (green > 180)).astype(np.uint8)
    rings, _ = cv2.findContours(brown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    x, y = np.concatenate([ring[:, 0] for ring in rings if cv2.contourArea(ring) >= 12]).T
    # Only where it meets the sky: grass, blocks, the sling and the menu hide the rest.
    is_clear = cv2.dilate(sky, np.ones((3, 3)))[y, x].astype(bool) & (y < scene.camera.ground_y - 15)
    is_clear &= (x < SCREEN_WIDTH - SIDE_MENU) & (abs(x - scene.camera.origin_x) > 15) & (x > 50)
    hills = shapely.union_all([shapely.Polygon(scene.camera.to_pixels(hill)) for hill in scene.hills])
    return shapely.distance(hills.buffer(-0.5).boundary, shapely.points(x[is_clear], y[is_clear]))


def report_overlay(file, picture_file, out):
    scene, picture = load_level(file).scene, load_picture(picture_file)
    seen = see(picture).scene
    sling = math.dist(scene.camera.to_pixels(scene.pivot), seen.camera.to_pixels(seen.pivot))
    parts = [f"sling {sling:.1f}"]
    for name, materials in (("pigs", [Material.PIG]), ("other bodies", set(Material) - {Material.PIG})):
        errors = np.linalg.norm(body_offsets(scene, seen, materials), axis=1)
        if len(errors):
            parts.append(
                f"{name} ({len(errors)} of {len(scene.made_of(*materials))} seen) "
                f"median {np.median(errors):.1f}, most {errors.max():.1f}"
            )
    edge = terrain_errors(scene, picture)
    parts.append(f"terrain's edge median {np.median(edge):.1f}, 95% within {np.percentile(edge, 95):.1f}")
    print(f"{picture_file.name}, px: {'; '.join(parts)}")
    if out:
        save_picture(
            out / f"{picture_file.stem}.png", draw_scene(picture, Sight(Page.PLAYING, None, scene), 3)
        )


def report_slings(table):
    """The recorded agents put their focus point on the sling's pivot. These pictures were not kept."""
    points = defaultdict(list)
    with table.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["level"].endswith(".json"):
                points[table.parent / row["level"]].append((int(row["x"]), int(row["y"])))
    for file, each in points.items():
        scene = load_level(file).scene
        error = math.dist(scene.camera.to_pixels(scene.pivot), np.median(each, axis=0))
        print(f"{file.name}, px: sling {error:.1f} from the median focus point of {len(each)} shots")


def pictured(shared):
    """Each level file that a real screenshot shows, with that screenshot."""
    levels = shared / "competition-levels"
    pairs = [(picture.with_suffix(".json"), picture) for picture in find_pictures([levels / "pictured"])]
    return [*pairs, (levels / "tuning/2013-grand-8.json", shared / "real-game/other-levels/14-1.png")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--out", type=Path, help="a folder for the levels drawn over their screenshots")
    options = parser.parse_args()
    for name in ("tuning", "test"):
        report_standing(options.shared / "competition-levels" / name)
    for file, picture in pictured(options.shared):
        report_overlay(file, picture, options.out)
    report_slings(options.shared / "real-game/attempts.csv")


if __name__ == "__main__":
    main()

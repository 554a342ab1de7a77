"""What vision finds in the arena's pictures: python -m benchmarks.drawn_levels LEVELS..."""

import argparse
from collections import Counter
from dataclasses import replace

from arena.art import draw_play
from arena.level_files import load_levels
from benchmarks.blocks import count_matches, labels_of
from vision.sight import see
from world.camera import SCREEN_WIDTH, Camera
from world.geometry import outline


def on_screen(scene):
    """Without the bodies that the screen's edge cuts or hides."""

    def is_whole(body):
        x, y = scene.camera.to_pixels(outline(body)).T
        is_under_score = x.max() > 620 and y.min() < 95
        return x.min() > -1 and x.max() < SCREEN_WIDTH and y.min() > -1 and not is_under_score

    return replace(scene, bodies=tuple(filter(is_whole, scene.bodies)))


def reframed(scene, zoom):
    """At that zoom, with the sling near the left edge, the ground higher, and only what then fits."""
    camera = Camera(zoom, 40 - zoom * scene.pivot[0], 370.5)
    scene = on_screen(replace(scene, camera=camera))
    return scene if camera.box_to_pixels(scene.sling).y > 100 else None


def count(scene):
    seen = see(draw_play(scene, 0)).scene or replace(scene, birds=(), bodies=())
    labels = labels_of(on_screen(scene))
    right, blocks = count_matches(seen, labels)
    pigs = sorted(pig.form for pig in scene.pigs), sorted(pig.form for pig in seen.pigs)
    return Counter(
        levels=1,
        birds=seen.birds == scene.birds,
        pigs=len(seen.pigs) == len(scene.pigs),
        pig_forms=pigs[0] == pigs[1],
        tnt=len(seen.tnt) == len(scene.tnt),
        blocks=len(labels),
        found=right,
        others=blocks - right,
        off_screen=len(labels_of(scene)) - len(labels),
        most_blocks=bool(right >= 0.95 * len(labels)),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="+")
    parser.add_argument("--each", action="store_true", help="name each level that falls short")
    parser.add_argument("--zoom", type=float, help="pixels a metre, in place of each level's own view")
    options = parser.parse_args()
    for source in options.levels:
        total = Counter()
        for number, level in enumerate(load_levels(source), 1):
            scene = reframed(level.scene, options.zoom) if options.zoom else level.scene
            if scene is None:
                continue
            counts = count(scene)
            total.update(counts)
            faults = [
                name for name in ("birds", "pigs", "pig_forms", "tnt", "most_blocks") if not counts[name]
            ]
            if options.each and faults:
                print(f"{number} {level.name}: {', '.join(faults)}; {counts['found']} of {counts['blocks']}")
        print(
            f"{source}, {total['levels']} levels: birds right in {total['birds']}, pigs in {total['pigs']}",
            f"(their forms in {total['pig_forms']}), TNT in {total['tnt']}, 95% of the blocks in",
            f"{total['most_blocks']}; {total['found']} of {total['blocks']} blocks",
            f"({total['found'] / total['blocks']:.1%}), {total['others']} others,",
            f"{total['off_screen']} off the screen",
        )


if __name__ == "__main__":
    main()

"""How far simulated bodies are from the filmed ones, 1 s after the first hit.

python -m benchmarks.films ../shared/real-game [--out DIR] [--world other]
"""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from lab.shots.films import Film, errors_of_moved
from vision.overlay import draw_scene
from vision.pictures import load_picture, save_picture
from vision.sight import Sight, see
from world.layout import Layout
from world.noise import Noise
from world.physics import Simulation
from world.scene import Bird, Page
from world.tuning import shipped_physics

# The bird, and the gap between frames where only one shows it in flight. The blue and one yellow are tapped.
LOOKED_AT = {
    "black-bird": (Bird.BLACK, None),
    "level-01": (Bird.RED, 0.15),
    "level-02": (Bird.RED, None),
    "level-06": (Bird.RED, 0.365),
    "tnt-a": (Bird.RED, None),
}
LEFT_OUT = {"gate-yellow": (Bird.YELLOW, None), "tnt-b": (Bird.RED, None), "tower": (Bird.RED, None)}
ROLLOUTS = 16
NOISE = Noise(constants=0, strength=0.1, sling=0.04, aim=0)
"""The film shows where the bird was."""


def bodies_at(film, physics, seconds, layout=None):
    with Simulation(layout or film.scene, physics) as simulation:
        simulation.launch(film.scene.birds[0], film.shot)
        simulation.run(seconds)
        return tuple(simulation.bodies().values())


def errors_after_a_second(film, physics):
    """Three frames, since floating points and smoke hide some bodies in each."""
    layout, chance, errors = Layout(film.scene), Random(0), []
    target = film.time_of(film.last_free_frame + 0.5) + 1
    for frame in sorted(film.frames, key=lambda it: abs(film.time_of(it) - target))[:3]:
        real = see(load_picture(film.frames[frame])).scene
        for _ in range(ROLLOUTS):
            bodies = bodies_at(film, physics, film.time_of(frame), NOISE.of_layout(layout, chance))
            errors += errors_of_moved(film.scene, real, bodies)
    return errors


def draw(film, physics, out):
    for frame, path in film.frames.items():
        if 0 <= film.time_of(frame) - film.last_free_time < 3:
            picture = load_picture(path)
            bodies = bodies_at(film, physics, film.time_of(frame))
            scene = replace(see(picture).scene or film.scene, bodies=bodies)
            save_picture(out / f"{frame:04}.png", draw_scene(picture, Sight(Page.PLAYING, None, scene)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--out", type=Path, help="a folder for the frames with the simulation drawn over them"
    )
    parser.add_argument("--world", default="own")
    options = parser.parse_args()
    physics = shipped_physics(options.world)
    for group, films in (("looked at", LOOKED_AT), ("left out", LEFT_OUT)):
        pooled = []
        for name, (bird, gap) in films.items():
            film = Film.read(options.data / "films" / name, bird, physics.flight, gap)
            errors = errors_after_a_second(film, physics)
            pooled += errors
            print(f"{name}: {np.mean(errors):.2f} m, of {len(errors) / ROLLOUTS / 3:.0f} bodies")
            if options.out:
                draw(film, physics, options.out / name)
        print(f"films {group}: {np.mean(pooled):.2f} m", flush=True)


if __name__ == "__main__":
    main()

"""What vision saw, as plain data in pixels."""

import math

from vision.sight import Sight
from world.scene import Body, Scene


def describe_sight(sight: Sight) -> dict[str, object]:
    fields: dict[str, object] = {"page": sight.page, "score": sight.score, "problem": sight.problem}
    scene = sight.scene
    if scene is None:
        return fields | {name: [] for name in ("birds", "pigs", "tnt", "blocks", "hills", "trail")}
    return fields | {
        "birds": list(scene.birds),
        "pigs": [_describe_body(scene, body) for body in scene.pigs],
        "tnt": [_describe_body(scene, body) for body in scene.tnt],
        "blocks": [_describe_body(scene, body) for body in scene.blocks],
        "hills": [scene.camera.to_pixels(hill).round(1).tolist() for hill in scene.hills],
        "trail": [[round(x, 1), round(y, 1)] for x, y in sight.trail],
        "loaded": scene.loaded,
        "sling": list(scene.camera.box_to_pixels(scene.sling)),
        "ground_y": round(scene.camera.ground_y, 2),
        "pixels_per_metre": round(scene.camera.pixels_per_metre, 3),
    }


def _describe_body(scene: Scene, body: Body) -> dict[str, object]:
    x, y = scene.camera.to_pixels((body.x, body.y)).tolist()
    scale = scene.camera.pixels_per_metre
    numbers = {"x": x, "y": y, "width": body.width * scale, "height": body.height * scale}
    numbers |= {"angle": math.degrees(body.angle), "health": body.health}
    names: dict[str, object] = {"material": body.material, "shape": body.shape, "form": body.form}
    return names | {name: round(number, 2) for name, number in numbers.items()}

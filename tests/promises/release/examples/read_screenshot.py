"""Try it with: python examples/read_screenshot.py PICTURE.png"""

import sys
from pathlib import Path

from fowlplay import load_picture, see

sight = see(load_picture(Path(sys.argv[1])))
print(f"page: {sight.page}, score: {sight.score}")
if scene := sight.scene:
    print("birds:", *scene.birds)
    for body in scene.bodies:
        print(f"{body.material} ({body.form or body.shape}) at {body.x:.1f} m, {body.y:.1f} m up")

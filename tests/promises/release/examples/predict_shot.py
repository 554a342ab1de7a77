"""Try it with: python examples/predict_shot.py PICTURE.png DEGREES"""

import math
import sys
from pathlib import Path

from fowlplay import Predictor, Shot, load_picture, see

scene = see(load_picture(Path(sys.argv[1]))).scene
if scene is None or scene.bird is None:
    sys.exit("no bird is on the sling in this picture")
estimate = Predictor().estimate(scene, scene.bird, Shot(math.radians(float(sys.argv[2]))))
print(f"{estimate.points:.0f} points, give or take {estimate.spread:.0f}")

import json
from pathlib import Path

ROOT = Path(__file__).parents[4]


def test_the_block_network_learns_from_no_level_that_is_held_out():
    pictures = [
        json.loads(path.read_text())["picture"] for path in ROOT.glob("benchmarks/labels/held-out/*.json")
    ]
    rows = (ROOT / "lab/train/vision/blocks/samples.csv").read_text().splitlines()
    assert len(pictures) >= 3
    assert not [row for row in rows for picture in pictures if row.startswith(picture.rpartition("-")[0])]

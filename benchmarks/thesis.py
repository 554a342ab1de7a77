"""`ber` beside Table 4.1 of the AngryBER thesis, on the levels of Poached Eggs that we have a picture of.

python -m benchmarks.thesis FOLDER, where `levels import` has put levels with names such as 05-1
"""

import sys
from statistics import fmean

from fowlplay import evaluate
from lab.compare.intervals import differences

PASSES, ATTEMPTS = 10, 2
THESIS = {
    **{1: 28740, 2: 51370, 3: 41917, 5: 65483, 6: 33961, 8: 53191, 10: 50547},
    **{11: 55211, 13: 43945, 14: 70181, 16: 60430, 18: 42975, 19: 30622, 21: 66012},
}
"""Each level's mean score."""


def main(folder):
    games = evaluate("ber", folder, PASSES, ATTEMPTS).games
    print(
        "| Level | The thesis | `ber`, best of two | `ber`, first win | Passes cleared |\n" + "|---" * 5 + "|"
    )
    rows = []
    for level, published in THESIS.items():
        own = [it for it in games if it.level == f"{level:02}-1"]
        best, first = fmean(it.score for it in own), fmean(it.scores[0] or it.scores[1] for it in own)
        rows.append((published, best, first, sum(it.score > 0 for it in own)))
        print(row(level, rows[-1]))
    print(row("Total", map(sum, zip(*rows, strict=True))))
    print(*differences({"ber": [[it[1]] for it in rows], "the thesis": [[it[0]] for it in rows]}))


def row(name, figures):
    return f"| {name} | {' | '.join(f'{it:,.0f}' for it in figures)} |"


if __name__ == "__main__":
    main(sys.argv[1])

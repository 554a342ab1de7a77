"""A table as a picture: the totals with their intervals, beside the score of each level."""

import io

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from lab.compare.standings import Table

_THOUSAND = 1000


def draw_chart(table: Table) -> bytes:
    """A PNG file."""
    names = [row.entrant.name for row in table.rows]
    scores = np.array([row.scores for row in table.rows]) / _THOUSAND
    totals = np.array([row.total for row in table.rows]) / _THOUSAND
    ends = np.array([table.interval(row) or (row.total, row.total) for row in table.rows]).T / _THOUSAND
    with matplotlib.rc_context({"text.parse_math": False}):  # a $ in a name is text
        figure = Figure(figsize=(11, 1.4 + 0.4 * len(names)), layout="constrained")
        left, right = figure.subplots(1, 2, sharey=True)
        left.barh(range(len(names)), totals, xerr=np.abs(ends - totals), color="#3f8f6b", capsize=3)
        left.set_yticks(range(len(names)), names)
        left.set(title=table.title, xlabel="Total of a round, in thousands, with its 95% interval")
        extent = (0.5, scores.shape[1] + 0.5, len(names) - 0.5, -0.5)
        cells = right.imshow(np.ma.masked_equal(scores, 0), "viridis_r", aspect="auto", extent=extent, vmin=0)
        right.set(xlabel="Levels, round by round; white is unsolved")
        right.locator_params("x", integer=True)
        figure.colorbar(cells, label="Thousands")
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=90)
    return picture.getvalue()

"""Matplotlib's figure, or a line that says how to get it."""

import sys

try:
    from matplotlib.figure import Figure as Figure
except ImportError:
    sys.exit('This benchmark draws with Matplotlib: in the clone, run pip install ".[benchmarks]"')

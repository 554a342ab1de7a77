"""Limits that the command line and the Python functions share."""

from numbers import Real

from world.errors import InputError

MOST_VARIATION = 3


def checked_variation(variation: object) -> float:
    """Far beyond the limit, and with NaN, the engine's numbers are no longer finite."""
    if not (isinstance(variation, Real) and 0 <= float(variation) <= MOST_VARIATION):
        raise InputError(f"the variation is a number from 0 to {MOST_VARIATION}, not {variation!r}")
    return float(variation)

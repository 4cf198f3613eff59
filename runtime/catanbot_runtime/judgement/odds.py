"""Chance, weighed by its odds."""

from collections.abc import Iterable


def mean(weighted: Iterable[tuple[int, float]]) -> float:
    """Measured from the first value, so that outcomes which are all worth the same average to exactly that."""
    base, offset, ways = 0.0, 0.0, 0
    for weight, value in weighted:
        if ways:
            offset += weight * (value - base)
        else:
            base = value
        ways += weight
    return base + offset / ways

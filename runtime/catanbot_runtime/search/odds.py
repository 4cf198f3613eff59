"""Chance, weighed by its odds."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Outcome = TypeVar("Outcome")


def mean_of(value_of: Callable[[Outcome], float], chances: Iterable[tuple[int, Outcome]]) -> float:
    """Measured from the first value, so that outcomes which are all worth the same average to exactly that."""
    base, offset, all_ways = 0.0, 0.0, 0
    for ways, outcome in chances:
        if all_ways:
            offset += ways * (value_of(outcome) - base)
        else:
            base = value_of(outcome)
        all_ways += ways
    return base + offset / all_ways

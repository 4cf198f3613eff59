"""Chance, weighed by its odds."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Outcome = TypeVar("Outcome")


def expected_value(value_of: Callable[[Outcome], float], outcomes: Iterable[tuple[int, Outcome]]) -> float:
    """Measured from the first value, so that outcomes which are all worth the same average to exactly that."""
    base, offset, total_weight = 0.0, 0.0, 0
    for weight, outcome in outcomes:
        if total_weight:
            offset += weight * (value_of(outcome) - base)
        else:
            base = value_of(outcome)
        total_weight += weight
    return base + offset / total_weight

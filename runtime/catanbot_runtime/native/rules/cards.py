"""Packed cards. The Python engine looks these up in tables, where the kernel computes them."""

from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.packing import KINDS, SHIFTS, TOTAL, surplus

KIND_COUNT = len(KINDS)
_FIRST_SHIFT = SHIFTS[0]


def unit(kind: int) -> int:
    """One card, or none for `NO_RESOURCE`."""
    return 0 if kind == NO_RESOURCE else 1 << _FIRST_SHIFT + 8 * kind | 1


def count_of(cards: int, kind: int) -> int:
    return cards >> _FIRST_SHIFT + 8 * kind & 0xFF


def all_of(cards: int, kind: int) -> int:
    return count_of(cards, kind) * unit(kind)


def kind_at(cards: int, place: int) -> int:
    for kind in range(KIND_COUNT - 1):
        place -= count_of(cards, kind)
        if place < 0:
            return kind
    return KIND_COUNT - 1


def kinds_with(cards: int, least: int) -> int:
    """The set of kinds that there are at least so many of."""
    kinds = 0
    for kind in range(KIND_COUNT):
        kinds |= (count_of(cards, kind) >= least) << kind
    return kinds


def best_ratios(first: int, second: int) -> int:
    return first - (surplus(first, second) & ~TOTAL)

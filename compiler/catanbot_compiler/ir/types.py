"""The types of IR values.

A type with a `supertype` widens to it implicitly and exactly, so a `BOOL` or an `INT` may stand wherever a `NUMBER` is
expected. A pass may narrow the type of an expression, but never widens it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from catanbot_compiler.language.builtins import BOARD_LISTS
from catanbot_runtime.abi import DICE_TOTALS, MAX_SEATS, NO_RESOURCE, NOBODY, PURCHASES, SHIFTS


class Type(NamedTuple):
    name: str
    of: tuple[Type, ...] = ()  # the parameters of a set, list, table or tuple
    limit: int | None = None  # if given, a value is a whole number in `range(limit)`
    supertype: Type | None = None

    def __str__(self) -> str:
        return f"{self.name}[{', '.join(map(str, self.of))}]" if self.of else self.name


NUMBER = Type("number")  # an IEEE double. As a test, it is true unless it is zero.
INT = Type("int", limit=2**31, supertype=NUMBER)
BOOL = Type("bool", limit=2, supertype=INT)
DICE_TOTAL = Type("dice total", limit=DICE_TOTALS[-1] + 1, supertype=INT)
SEAT_COUNT = Type("seat count", limit=MAX_SEATS + 1)

SEAT = Type("seat", limit=NOBODY + 1)  # a seat or `NOBODY`
HOLDER = Type("holder")  # the seat that holds an award, or a value unequal to every `SEAT`, even to `NOBODY`
RESOURCE = Type("resource", limit=NO_RESOURCE + 1)  # a resource or `NO_RESOURCE`
PURCHASE = Type("purchase", limit=len(PURCHASES))
HEX = Type("hex", limit=BOARD_LISTS["hexes"].most)
CORNER = Type("corner", limit=BOARD_LISTS["corners"].most)
EDGE = Type("edge", limit=BOARD_LISTS["edges"].most)
HARBOUR = Type("harbour", limit=BOARD_LISTS["harbours"].most)
GAME = Type("game", limit=1)  # the unit type

CARDS = Type("cards", limit=1 << SHIFTS[-1])  # packed bytes: a total, then five counts, pips or bank ratios
SHIFT = Type("shift", limit=SHIFTS[-1] + 1)  # the bit offset of one count in `CARDS`

# References to the runtime's structures of the same names.
LAYOUT, BOARD, BOARD_STATE = Type("layout"), Type("board"), Type("board state")

STREAM = Type("stream")  # the numbers that loops yield to a `Reduce`; no variable holds one
T = Type("T")  # the type variable in the signature of a generic opcode


def set_of(item: Type) -> Type:
    """A bit mask of `item.limit` bits."""
    return Type("set", (item,))


def list_of(item: Type) -> Type:
    return Type("list", (item,))


def table_of(index: Type, entry: Type) -> Type:
    """An array. One indexed by `SEAT` has no entry for `NOBODY`, and one indexed by `DICE_TOTAL` starts at 2."""
    return Type("table", (index, entry))


def tuple_of(*items: Type) -> Type:
    return Type("tuple", items)


def fits(actual: Type, expected: Type) -> bool:
    return actual == expected or (actual.supertype is not None and fits(actual.supertype, expected))


def join(first: Type, second: Type) -> Type:
    """The narrowest type that both fit. If there is none, `second` does not fit the result."""
    return first if fits(second, first) or first.supertype is None else join(first.supertype, second)


def bindings_of_t(pattern: Type, actual: Type) -> Iterator[Type]:
    """Yields what stands in `actual` wherever `pattern` has `T`."""
    if pattern is T:
        yield actual
    for inner_pattern, inner in zip(pattern.of, actual.of, strict=False):
        yield from bindings_of_t(inner_pattern, inner)


def instantiate(pattern: Type, t: Type) -> Type:
    if pattern.of:
        return Type(pattern.name, tuple(instantiate(inner, t) for inner in pattern.of))
    return t if pattern is T else pattern

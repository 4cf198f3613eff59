"""Packs five small counts and their total into one int, so that paying for a city is one subtraction.

Byte 0 is the total, and bytes 1 to 5 are the counts. So a bare total is a hand whose counts all read 0, which is how a
seat sees a rival's hand. Index 5, the desert's resource, lies past the last count and reads 0 too.
"""

from collections.abc import Iterable

TOTAL = 0xFF
SHIFTS = (8, 16, 24, 32, 40, 48)
KINDS = range(5)
UNIT = tuple(1 << SHIFTS[index] | 1 for index in KINDS)

# No count reaches 128, so the top bit of its byte is free to catch a borrow.
GUARDS = sum(0x80 << SHIFTS[index] for index in KINDS)
EACH_KIND = GUARDS >> 7  # one of each, without a total


def pack(counts: Iterable[int]) -> int:
    return sum(count * one for count, one in zip(counts, UNIT, strict=True))


def unpack(packed: int) -> tuple[int, ...]:
    return tuple(packed.to_bytes(6, "little")[1:])


def count_of(packed: int, index: int) -> int:
    return packed >> SHIFTS[index] & 0xFF


def covers(held: int, wanted: int) -> bool:
    return (held | GUARDS) - wanted & GUARDS == GUARDS


def at_least(held: int, wanted: int) -> int:
    """A mask with the guard bit set for each kind that `held` has enough of. `kinds_in` lists those kinds."""
    return (held | GUARDS) - (wanted & ~TOTAL) & GUARDS


def surplus(held: int, wanted: int) -> int:
    """The cards that are left of `held`, once as many of `wanted` as it has are taken away."""
    left = (held | GUARDS) - (wanted & ~TOTAL)
    enough = left & GUARDS
    counts = left & enough - (enough >> 7)
    return counts + counts % 0xFF  # the remainder is the sum of the bytes


def kinds_in(guards: int) -> list[int]:
    return [index for index in KINDS if count_of(guards, index)]


def kind_at(packed: int, place: int) -> int:
    """The kind of the card at `place`, with the cards laid out in order of kind."""
    for index, count in enumerate(unpack(packed)):
        if place < count:
            return index
        place -= count
    raise IndexError(place)

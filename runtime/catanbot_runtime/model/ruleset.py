"""The rules that a table agrees on before a game, as one value."""

from operator import index
from typing import SupportsIndex, cast

from msgspec import Struct

from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS

LOWEST_TARGET = 3  # the opening alone gives two points
LARGEST_NUMBER = 2**63 - 1  # the most that a field of a view or record may hold


class Ruleset(Struct, frozen=True, cache_hash=True, gc=False, forbid_unknown_fields=True):
    """Raises `ValueError` for a rule that is out of range. Each field is a keyword of `Game` too.

    Stored data holds these fields by name, so a new field needs a default that plays the game as it was without it.
    """

    seats: int = 4
    target: int = 10  # the points that win
    max_offers: int = 2  # in one turn
    max_turns: int = 1000  # after these, the game ends unfinished

    def __post_init__(self) -> None:
        if type(self.seats) is not int or not MIN_SEATS <= self.seats <= MAX_SEATS:
            raise ValueError(f"seats must be a whole number from {MIN_SEATS} to {MAX_SEATS}, not {self.seats!r}")
        check_count("target", self.target, LOWEST_TARGET)
        check_count("max_offers", self.max_offers, 0)
        check_count("max_turns", self.max_turns)


def check_count(name: str, value: object, least: int = 1) -> None:
    if type(value) is not int or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
    if value > LARGEST_NUMBER:
        raise ValueError(f"{name} must be at most {LARGEST_NUMBER:,}")


def checked_seat(seat: object, seats: int) -> int:
    # The plain case comes first, because checking a protocol takes longer than making a view.
    is_integer = type(seat) is int or (isinstance(seat, SupportsIndex) and not isinstance(seat, bool))
    if is_integer and 0 <= (number := index(cast(SupportsIndex, seat))) < seats:
        return number
    raise ValueError(f"there is no seat {seat!r}: seats run from 0 to {seats - 1}")


DEFAULT_RULES = Ruleset()

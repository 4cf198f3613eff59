"""Checks of the numbers that callers pass. Any type of integer will do, such as NumPy's, but not a `bool`."""

from typing import SupportsIndex

LARGEST_NUMBER = 2**63 - 1  # the most that a field of a view or record may hold


def as_int(value: object) -> int | None:
    # The plain case comes first, because checking a protocol takes longer than making a view.
    if type(value) is int:
        return value
    return value.__index__() if isinstance(value, SupportsIndex) and not isinstance(value, bool) else None


def checked_count(name: str, value: object, least: int = 1, most: int | None = None) -> int:
    number = as_int(value)
    if number is None or number < least or (most is not None and number > most):
        allowed = f", {least:,} or more" if most is None else f" from {least:,} to {most:,}"
        raise ValueError(f"{name} must be a whole number{allowed}, not {value!r}")
    if number > LARGEST_NUMBER:
        raise ValueError(f"{name} must be at most {LARGEST_NUMBER:,}")
    return number


def checked_seat(value: object, seats: int) -> int:
    seat = as_int(value)
    if seat is None or not 0 <= seat < seats:
        raise ValueError(f"there is no seat {value!r}: seats run from 0 to {seats - 1}")
    return seat


def checked_seed(value: object) -> int:
    seed = as_int(value)
    if seed is None or seed.bit_length() > 4096:
        raise ValueError(f"a seed must be a whole number of at most 4,096 bits, not this {type(value).__name__}")
    return seed

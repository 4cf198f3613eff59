"""What a table agrees on before a game."""

from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS

LOWEST_TARGET = 3  # the opening alone gives two points
LARGEST_NUMBER = 2**63 - 1  # that a view or record may hold


def check_settings(seats: int, target: int, max_offers: int, max_turns: int) -> None:
    if type(seats) is not int or not MIN_SEATS <= seats <= MAX_SEATS:
        raise ValueError(f"seats must be a whole number from {MIN_SEATS} to {MAX_SEATS}, not {seats!r}")
    for name, value, least in (
        ("target", target, LOWEST_TARGET),
        ("max_offers", max_offers, 0),
        ("max_turns", max_turns, 1),
    ):
        if type(value) is not int or value < least:
            raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
        if value > LARGEST_NUMBER:
            raise ValueError(f"{name} must be at most {LARGEST_NUMBER:,}")

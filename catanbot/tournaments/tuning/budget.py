"""The defaults and limits for the size of a tuning."""

from collections.abc import Iterable, Sequence
from typing import Any

from catanbot_runtime.arguments import checked_count

DEFAULT_SEATS = (2, 3, 4)
DEFAULT_GENERATIONS, DEFAULT_POPULATION, DEFAULT_CHECK_GAMES = 100, 96, 1200
DEFAULT_GAMES_FOR_A_TERM = 2000
FIT_ROUNDS = 10
LEAST_POPULATION, MOST_POPULATION, MOST_SPREAD, MOST_MINUTES = 4, 10_000, 5, 1_000_000


def _default_spread(weights: int) -> float:
    """Every weight strays at once, so the more there are, the less each may before a candidate plays badly."""
    return round(min(0.8, 3 / weights**0.5), 2)


def given_settings(
    fit: int | None,
    minutes: float | None,
    generations: int | None,
    population: int | None,
    games: int | None,
    spread: float | None,
) -> dict[str, Any]:
    """Those that are not None, checked, as Python's own types."""
    settings: dict[str, Any] = {}
    for name, count, least in (
        ("fit", fit, 1),
        ("generations", generations, 0 if fit else 1),
        ("population", population, LEAST_POPULATION),
        ("games", games, 1),
    ):
        if count is not None:
            settings[name] = checked_count(name, count, least)
    if settings.get("population", 0) > MOST_POPULATION:
        raise ValueError(f"population must be at most {MOST_POPULATION:,}, not {population:,}")
    for name, number, most in ("minutes", minutes, MOST_MINUTES), ("spread", spread, MOST_SPREAD):
        if number is not None:
            if not 0 < number <= most:
                raise ValueError(f"{name} must be above 0 and at most {most:,}, not {number!r}")
            settings[name] = float(number)
    return settings


def default_settings(weights: int, sizes: Sequence[int], *, timed: bool) -> dict[str, Any]:
    return {
        "method": "spsa",
        **({} if timed else {"generations": DEFAULT_GENERATIONS}),
        "population": DEFAULT_POPULATION,
        "games": min(sizes),
        "spread": _default_spread(weights),
        "other_seats": list(sizes[1:]) or None,
    }


def table_sizes(seats: int | Iterable[int]) -> list[int]:
    """Each once, in the order given."""
    sizes = list(dict.fromkeys(seats)) if isinstance(seats, Iterable) and not isinstance(seats, str) else [seats]
    if not sizes:
        raise ValueError("seats must name at least one table size")
    return [checked_count("seats", size) for size in sizes]

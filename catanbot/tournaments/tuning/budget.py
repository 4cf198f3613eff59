"""The defaults and limits for the size of a tuning's search."""

from typing import NamedTuple

from catanbot_runtime.arguments import checked_count

DEFAULT_GENERATIONS, DEFAULT_POPULATION, DEFAULT_GAMES = 12, 16, 8
DEFAULT_CHECK_GAMES, DEFAULT_SPREAD = 400, 0.8
LEAST_POPULATION, MOST_POPULATION, MOST_SPREAD = 4, 10_000, 5


class Budget(NamedTuple):
    generations: int
    population: int
    games: int
    check_games: int
    spread: float


def checked_budget(generations: int, population: int, games: int, check_games: int, spread: float) -> Budget:
    """The same numbers, as Python's own types."""
    generations, games = checked_count("generations", generations), checked_count("games", games)
    population = checked_count("population", population, LEAST_POPULATION)
    check_games = checked_count("check_games", check_games)
    if population > MOST_POPULATION:
        raise ValueError(f"population must be at most {MOST_POPULATION:,}, not {population:,}")
    if not 0 < spread <= MOST_SPREAD:
        raise ValueError(f"spread must be above 0 and at most {MOST_SPREAD}, not {spread!r}")
    return Budget(generations, population, games, check_games, float(spread))

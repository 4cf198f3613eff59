"""The defaults and limits for the size of a tuning's search."""

from catanbot_runtime.arguments import checked_count

DEFAULT_GENERATIONS, DEFAULT_POPULATION, DEFAULT_GAMES = 12, 16, 8
DEFAULT_CHECK_GAMES, DEFAULT_SPREAD = 400, 0.8
LEAST_POPULATION, MOST_POPULATION, MOST_SPREAD = 4, 10_000, 5


def check_budget(generations: int, population: int, games: int, check_games: int, spread: float) -> None:
    checked_count("generations", generations)
    checked_count("population", population, LEAST_POPULATION)
    checked_count("games", games)
    checked_count("check_games", check_games)
    if population > MOST_POPULATION:
        raise ValueError(f"population must be at most {MOST_POPULATION:,}, not {population:,}")
    if not 0 < spread <= MOST_SPREAD:
        raise ValueError(f"spread must be above 0 and at most {MOST_SPREAD}, not {spread!r}")

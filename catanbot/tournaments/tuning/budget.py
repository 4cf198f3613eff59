"""The defaults and limits for the size of a tuning's search."""

from catanbot_runtime.model.ruleset import check_count

DEFAULT_GENERATIONS, DEFAULT_POPULATION, DEFAULT_GAMES = 12, 16, 8
DEFAULT_CHECK_GAMES, DEFAULT_SPREAD = 400, 0.8
LEAST_POPULATION, MOST_POPULATION, MOST_SPREAD = 4, 10_000, 5


def check_budget(generations: int, population: int, games: int, check_games: int, spread: float) -> None:
    check_count("generations", generations)
    check_count("population", population, LEAST_POPULATION)
    check_count("games", games)
    check_count("check_games", check_games)
    if population > MOST_POPULATION:
        raise ValueError(f"population must be at most {MOST_POPULATION:,}, not {population:,}")
    if not 0 < spread <= MOST_SPREAD:
        raise ValueError(f"spread must be above 0 and at most {MOST_SPREAD}, not {spread!r}")

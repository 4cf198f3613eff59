"""How a search's candidates fared against the pool of opponents, as it went on."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from msgspec import Struct

from catanbot.tournaments.fixtures import Generation

_MOST_POINTS = 24
_BARS = "▁▂▃▄▅▆▇█"
_LEAST_HEIGHT = 0.1  # of win rate, so that the noise of a flat curve does not fill the bars


class Point(Struct, frozen=True):
    """Candidates stray on purpose, so they play worse than the tuned bot will."""

    games: int  # that the search had played
    over_par: float  # the candidates' win rate since the last point, less their share of the seats


def curve_of(generations: Sequence[Generation]) -> tuple[Point, ...]:
    count, games = min(len(generations), _MOST_POINTS), list(accumulate(each.games for each in generations))
    ends = [len(generations) * place // count for place in range(1, count + 1)]
    return tuple(
        Point(games[end - 1], sum(each.over_par for each in generations[start:end]) / pool_games)
        for start, end in pairwise([0, *ends])
        if (pool_games := sum(each.pool_games for each in generations[start:end]))
    )


def sparkline(curve: Sequence[Point]) -> str:
    """The bars, between the first and the last value in points of win rate."""
    values = [point.over_par for point in curve]
    height = max(max(values) - min(values), _LEAST_HEIGHT)
    bars = "".join(_BARS[round((value - min(values)) / height * (len(_BARS) - 1))] for value in values)
    return f"{100 * values[0]:+.0f} {bars} {100 * values[-1]:+.0f}"

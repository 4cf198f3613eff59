"""A test of a win rate that may be read after every rotation, and stopped at will.

It tests by betting (Waudby-Smith and Ramdas, 2024). Before each rotation a gambler stakes a fixed share of their wealth
on the player, at odds that are fair if it wins its share. At fair odds the chance of ever multiplying one's wealth
by `x` is at most `1 / x` (Ville's inequality). That is exact for any number of rotations and any link between the games
of one, so nothing here is estimated. Where luck cancels, the gambler loses less to swings and the test ends sooner.

An unfinished game is won by neither side. The player is called better only if it wins more than its share of all the
games, and worse only if its rivals win more than theirs. So neither side gains a verdict by stalling, and equal bots
are called different no more often when games go unfinished.
"""

from collections import Counter
from collections.abc import Callable
from math import exp, fsum, log, log1p
from typing import Literal

from catanbot.stats.score import Score
from catanbot.stats.summary import Rate

Verdict = Literal["better", "worse", "undecided"]

DEFAULT_ERROR_RATE = 0.05
DEFAULT_CAP = 4000  # games, which is enough to find an edge of about three points

# The wealth is split evenly between these stakes. High ones find a large edge soon, and low ones find a small edge.
_STAKES = (0.05, 0.1, 0.2, 0.35, 0.55, 0.75, 0.95)
_HALVINGS = 40


def check_error_rate(error_rate: float) -> None:
    if not 0 < error_rate <= 0.5:
        raise ValueError(f"the error rate must be above 0 and at most 0.5, not {error_rate!r}")


class SequentialTest:
    """Between equals, the chance that it ever says better or worse is at most `error_rate`."""

    def __init__(self, share_of_seats: float, seats: int, error_rate: float) -> None:
        if not 0 < share_of_seats < 1:
            raise ValueError(f"the share of the seats must lie between 0 and 1, not {share_of_seats!r}")
        check_error_rate(error_rate)
        self._share, self._seats = share_of_seats, seats
        self._goal = log(2) - log(error_rate)  # each direction has half of the error rate
        self.games = self.unfinished = self._wins = 0
        self._rotations: Counter[Score] = Counter()

    def add(self, score: Score) -> None:
        """Adds one rotation. Rotations must come in an order that was fixed before they were played."""
        self._rotations[score] += 1
        self.games += self._seats
        self.unfinished += score.unfinished
        self._wins += score.wins

    def verdict(self) -> Verdict:
        if self._is_above(self._share):
            return "better"
        return "worse" if self._is_below(self._share, at_best=True) else "undecided"

    def rules_out_an_edge(self, edge: float) -> bool:
        """Whether it is clear that neither side wins more than its share by as much as `edge`."""
        return self._is_below(self._share + edge) and self._is_above(self._share - edge, at_best=True)

    def rate(self) -> Rate | None:
        """The win rate, with an interval that holds whenever the test stops: the rates that no bet rules out."""
        if not self.games:
            return None
        value = self._wins / self.games
        low, high = _edge(self._is_above, 0.0, value), _edge(self._is_below, 1.0, value)
        return Rate(self._wins, self.games, value, low, high)

    def _is_above(self, rate: float, *, at_best: bool = False) -> bool:
        return self._reaches_goal(lambda wins, games: wins / rate - games, at_best)

    def _is_below(self, rate: float, *, at_best: bool = False) -> bool:
        return self._reaches_goal(lambda wins, games: (games - wins) / (1 - rate) - games, at_best)

    def _reaches_goal(self, profit: Callable[[int, int], float], at_best: bool) -> bool:
        """`profit` is that of a rotation with 1 staked on each game. `at_best` takes the unfinished games as won."""
        returns = [
            (profit(wins + at_best * unfinished, games) / self._seats, count)
            for (wins, games, unfinished), count in self._rotations.items()
        ]
        growths = [fsum(count * log1p(stake * each) for each, count in returns) for stake in _STAKES]
        best = max(growths)
        return best + log(fsum(exp(growth - best) for growth in growths) / len(_STAKES)) >= self._goal


def _edge(is_ruled_out: Callable[[float], bool], outside: float, inside: float) -> float:
    for _ in range(_HALVINGS if outside != inside else 0):
        middle = (outside + inside) / 2
        outside, inside = (middle, inside) if is_ruled_out(middle) else (outside, middle)
    return outside

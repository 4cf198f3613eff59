"""A test of a win rate that may be read after every rotation, and stopped at will.

It tests by betting (Waudby-Smith and Ramdas, 2024). Before each rotation a gambler stakes a fixed share of their wealth
on the player, at odds that are fair if its win rate is `par`. At fair odds the chance of ever multiplying one's wealth
by `x` is at most `1 / x` (Ville's inequality). That is exact for any number of rotations and any link between the games
of one, so nothing here is estimated. Where luck cancels, the gambler loses less to swings and the test ends sooner.
"""

from collections import Counter
from collections.abc import Callable
from math import exp, fsum, log, log1p
from typing import Literal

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
    """If the true win rate is `par`, the chance that it ever says better or worse is at most `error_rate`."""

    def __init__(self, par: float, seats: int, error_rate: float) -> None:
        if not 0 < par < 1:
            raise ValueError(f"par must lie between 0 and 1, not {par!r}")
        check_error_rate(error_rate)
        self.par, self._seats = par, seats
        self._goal = log(2) - log(error_rate)  # each direction has half of the error rate
        self.games = self.unfinished = 0
        self._rotations: Counter[tuple[int, int]] = Counter()

    def add(self, wins: int, finished: int) -> None:
        """Adds one rotation. Rotations must come in an order that was fixed before they were played."""
        self._rotations[wins, finished] += 1
        self.games += self._seats
        self.unfinished += self._seats - finished

    def verdict(self) -> Verdict:
        if self.is_above(self.par):
            return "better"
        return "worse" if self.is_below(self.par) else "undecided"

    def is_above(self, share: float) -> bool:
        return self._reaches_goal(lambda wins, finished: wins / share - finished)

    def is_below(self, share: float) -> bool:
        return self._reaches_goal(lambda wins, finished: (finished - wins) / (1 - share) - finished)

    def rate(self) -> Rate | None:
        """The win rate, with an interval that holds whenever the test stops: the rates that no bet rules out."""
        wins = sum(wins * count for (wins, _), count in self._rotations.items())
        games = sum(finished * count for (_, finished), count in self._rotations.items())
        if not games:
            return None
        share = wins / games
        return Rate(wins, games, share, _edge(self.is_above, 0.0, share), _edge(self.is_below, 1.0, share))

    def _reaches_goal(self, profit: Callable[[int, int], float]) -> bool:
        """`profit` is that of a rotation with 1 staked on each game. An unfinished game returns its stake."""
        returns = [(profit(*result) / self._seats, count) for result, count in self._rotations.items()]
        growths = [fsum(count * log1p(stake * each) for each, count in returns) for stake in _STAKES]
        best = max(growths)
        return best + log(fsum(exp(growth - best) for growth in growths) / len(_STAKES)) >= self._goal


def _edge(is_ruled_out: Callable[[float], bool], outside: float, inside: float) -> float:
    for _ in range(_HALVINGS if outside != inside else 0):
        middle = (outside + inside) / 2
        outside, inside = (middle, inside) if is_ruled_out(middle) else (outside, middle)
    return outside

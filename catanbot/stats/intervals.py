"""Wilson's interval, for games that come in rotations.

The games of a rotation share a board and dice, so they are not independent. Between similar bots, luck cancels, and the
games tell more than independent ones would. Where the board decides the winner, they tell less. The design effect is
the variance seen between rotations over that of independent games, and the sample size is divided by it.
"""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from catanbot.stats.summary import Rate

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def design_effect(seen: float, independent: float, rotation_size: float) -> float:
    """The ratio of two variances of a count of wins, shrunk toward the worst case while there is little data.

    At worst a whole rotation is one coin toss. Adding one win's worth of that case keeps an interval from closing at
    0%, at 100% or when every rotation ends alike, and matters less as the data grow.
    """
    return min((seen + rotation_size) / (independent + 1), rotation_size)


def wilson(share: float, trials: float) -> tuple[float, float]:
    pull = Z * Z / trials
    centre, half_width = share + pull / 2, sqrt(pull * share * (1 - share) + pull * pull / 4)
    low, high = (centre - half_width) / (1 + pull), (centre + half_width) / (1 + pull)
    return 0.0 if share == 0 else low, 1.0 if share == 1 else high


@dataclass(slots=True)
class RateTally:
    """Sums over rotations. They are whole numbers, so the result is exactly the same in any order of play."""

    rotations: int = 0
    wins: int = 0
    games: int = 0
    wins_squared: int = 0
    wins_by_games: int = 0
    games_squared: int = 0

    def add(self, wins: int, games: int) -> None:
        """One rotation's wins, out of the games that count."""
        self.rotations += games > 0
        self.wins += wins
        self.games += games
        self.wins_squared += wins * wins
        self.wins_by_games += wins * games
        self.games_squared += games * games

    def rate(self) -> Rate | None:
        if not self.games:
            return None
        share = self.wins / self.games
        return Rate(self.wins, self.games, share, *wilson(share, self.games / self._design_effect(share)))

    def _design_effect(self, share: float) -> float:
        size = self.games_squared / self.games
        if self.rotations == 1:
            return size
        sum_of_squares = self.wins_squared - 2 * share * self.wins_by_games + share * share * self.games_squared
        seen = sum_of_squares * self.rotations / (self.rotations - 1)
        return design_effect(seen, self.games * share * (1 - share), size)

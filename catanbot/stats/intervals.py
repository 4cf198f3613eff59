"""Wilson's interval, for games that come in rotations.

The games of a rotation share a board and dice, so they are not independent. Between like bots luck cancels, and they
tell more than independent games would; where the board picks the winner, they tell less. The ratio of the variance seen
between rotations to that of independent games, the design effect, says how many games they are worth.
"""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from catanbot.stats.summary import Rate

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def design_effect(seen: float, independent: float, rotation_size: float) -> float:
    """The ratio of two variances of a count of wins, drawn toward the worst case while there is little to go on.

    At worst a whole rotation is one coin toss. Adding one win's worth of that case keeps an interval open at 0%, at
    100% and when every rotation ends alike, and it fades as evidence grows.
    """
    return min((seen + rotation_size) / (independent + 1), rotation_size)


def wilson(share: float, trials: float) -> tuple[float, float]:
    pull = Z * Z / trials
    centre, half_width = share + pull / 2, sqrt(pull * share * (1 - share) + pull * pull / 4)
    return 0.0 if share == 0 else (centre - half_width) / (1 + pull), 1.0 if share == 1 else (centre + half_width) / (
        1 + pull
    )


@dataclass(slots=True)
class RateTally:
    """Sums over rotations. They are whole numbers, so the order of adding cannot change a bit of the result."""

    rotations: int = 0
    wins: int = 0
    games: int = 0
    wins_squared: int = 0
    wins_by_games: int = 0
    games_squared: int = 0

    def add(self, wins: int, games: int) -> None:
        """One rotation's wins, out of its finished games."""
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

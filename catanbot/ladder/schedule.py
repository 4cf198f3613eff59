"""The matches that the ladder plays, and the result that each must reach."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from catanbot.players.registry import find
from catanbot.players.shipped.claims import Claim
from catanbot.players.shipped.entries import RUNGS

# Never tune or choose a shipped player on this seed: its claims would then be biased.
SEED = 580_400

RUNG_SHARE = 0.58  # of two-seat games, that a rung wins against the one below
_RUNG_GAMES, _FOUR_SEAT_GAMES = 400, 200
_STYLES = ("pioneer", "general", "merchant")

Bar = Literal["a rung above", "stronger"]


@dataclass(frozen=True, slots=True)
class Pairing:
    """`player` has one seat, and `opponent` all the others. `bar` is the result that it must reach, if any."""

    player: str
    opponent: str
    seats: int
    games: int
    bar: Bar | None = None

    @property
    def command(self) -> str:
        options = f"--field --seats {self.seats} --games {self.games} --seed {SEED}"
        return f"catanbot tournament {self.player} {self.opponent} {options}"

    def shortfall(self, claim: Claim) -> str | None:
        """Says how the result misses the bar, or gives None if it does not."""
        if self.bar == "a rung above" and claim.win_rate < RUNG_SHARE:
            return f"{self} won {claim.win_rate:.1%}, and a rung needs {RUNG_SHARE:.0%}"
        if self.bar is not None and claim.low <= 1 / self.seats:
            return f"{self} may win as little as {claim.low:.1%}, which is no more than its share"
        return None

    def __str__(self) -> str:
        return f"{self.player} against {'' if self.seats == 2 else f'{self.seats - 1} x '}{self.opponent}"


def schedule() -> list[Pairing]:
    formula = find("mcts").defaults["formula"]
    return [
        *(Pairing(upper, lower, 2, _RUNG_GAMES, "a rung above") for lower, upper in pairwise(RUNGS)),
        *(Pairing(upper, lower, 4, _FOUR_SEAT_GAMES, "stronger") for lower, upper in pairwise(RUNGS)),
        Pairing("counter", "starter", 2, 1000),
        Pairing("racer", "starter", 4, 480),
        Pairing("house", "starter", 2, _RUNG_GAMES),
        *(Pairing(style, "house", 2, _RUNG_GAMES) for style in _STYLES),
        Pairing("steward", "house", 2, 2 * _RUNG_GAMES),
        Pairing("steward", "house", 4, _RUNG_GAMES),
        Pairing("mcts", f"{formula}:depth=2", 2, 600, "a rung above"),
    ]

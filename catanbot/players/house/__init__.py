"""The house player: hand-written rules that play a sensible game, and back up a bot that ran out of steps.

`sites` judges the board, `plan` says what to save for, and `habits` turns the two into moves.
"""

from catanbot.players.house.habits import favourites
from catanbot_runtime.chance import checked_seed, word_for
from catanbot_runtime.view import View


class HousePlayer:
    """Its choice depends on nothing but its seed and the view."""

    __slots__ = ("seed",)

    def __init__(self, seed: int = 0) -> None:
        self.seed = checked_seed(seed)

    def choose(self, view: View) -> int | None:
        if view.decision is None:
            return None
        if len(view.decision.options) == 1:
            return 0
        equals = favourites(view, view.decision)
        return equals[word_for(self.seed, view.seat, view.ply) % len(equals)]

    def __repr__(self) -> str:
        return f"HousePlayer(seed={self.seed})"

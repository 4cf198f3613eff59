"""The weakest player, and the quickest."""

from catanbot.players.game_order import in_game_order
from catanbot_runtime.arguments import checked_seed
from catanbot_runtime.game.view import View
from catanbot_runtime.rng import word_for


class RandomPlayer:
    """Takes any option with equal odds."""

    __slots__ = ("seed",)
    fingerprint = "d7918c3439f8"  # changes only when its moves do

    def __init__(self, seed: int = 0) -> None:
        self.seed = checked_seed(seed)

    @in_game_order
    def choose(self, view: View) -> int | None:
        decision = view.decision
        if decision is None:
            return None
        count = len(decision.options)
        return word_for(self.seed, view.position.seat, view.ply) % count if count > 1 else 0

    def __repr__(self) -> str:
        return f"RandomPlayer(seed={self.seed})"

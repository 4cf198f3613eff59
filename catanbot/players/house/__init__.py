"""The house player: hand-written heuristics that play a sensible game, and stand in for a bot that is out of steps.

`sites` values places on the board, `plan` picks what to save for, and `heuristics` turns the two into moves. `shrewd`
has the extra heuristics of `steward`.
"""

from catanbot.players.game_order import in_game_order
from catanbot.players.house.heuristics import HEURISTICS, best_options
from catanbot.players.house.plan import Plan
from catanbot.players.house.shrewd import SHREWD_HEURISTICS, ShrewdPlan
from catanbot.players.settings import checked_switch
from catanbot_runtime.arguments import checked_seed
from catanbot_runtime.game.view import View
from catanbot_runtime.rng import word_for
from catanbot_runtime.search.wins import winning_options


class HousePlayer:
    """Its choice depends on nothing but its seed and the view."""

    __slots__ = ("seed", "shrewd")
    fingerprint = "3bd7b1154814"  # changes only when its moves do

    def __init__(self, seed: int = 0, shrewd: bool = False) -> None:
        self.seed, self.shrewd = checked_seed(seed), checked_switch("shrewd", shrewd)

    @in_game_order
    def choose(self, view: View) -> int | None:
        if view.decision is None:
            return None
        if len(view.decision.options) == 1:
            return 0
        plan, heuristics = (ShrewdPlan, SHREWD_HEURISTICS) if self.shrewd else (Plan, HEURISTICS)
        equals = winning_options(view) or best_options(view, view.decision, plan(view.position), heuristics)
        return equals[word_for(self.seed, view.seat, view.ply) % len(equals)]

    def __repr__(self) -> str:
        return f"HousePlayer(seed={self.seed}{', shrewd=True' * self.shrewd})"

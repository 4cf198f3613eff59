"""A player's wins out of all the games that it sat in, so that neither stalling nor a forfeit can hide a loss."""

from collections.abc import Sequence
from typing import NamedTuple

from catanbot.stats.outcomes import GameOutcome


class Score(NamedTuple):
    """One player's results, usually in one rotation."""

    wins: int
    games: int
    unfinished: int = 0  # of those, the ones that nobody won and that it did not forfeit


def score_of(games: Sequence[GameOutcome], player: int) -> Score:
    wins = sum(game.victor == player for game in games)
    unfinished = sum(game.victor is None and player not in game.forfeiters for game in games)
    return Score(wins, len(games), unfinished)

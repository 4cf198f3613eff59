"""Which games count toward a player's win rate. Every command takes its win rates from here.

| The game | For the player |
|---|---|
| was won on the board | a win, or not |
| reached the limit on turns | not a win, so stalling a lost game gains nothing |
| was forfeited by the player | not a win, whatever `house` then did in its seat |
| was forfeited only by rivals | void, whoever then won: it is no longer a game against those rivals |
"""

from collections.abc import Iterable
from typing import NamedTuple

from catanbot.stats.outcomes import GameOutcome


class Score(NamedTuple):
    """One player's results, usually in one rotation."""

    wins: int
    games: int  # that count for it
    unfinished: int = 0  # of those, the ones that it did not forfeit and that nobody won


def score_of(games: Iterable[GameOutcome], player: int) -> Score:
    wins = counted = unfinished = 0
    for game in games:
        if game.forfeits:
            counted += player in game.forfeiters
        else:
            counted += 1
            wins += game.victor == player
            unfinished += game.winner is None
    return Score(wins, counted, unfinished)


def par_of(share_of_seats: float, games: int, unfinished: int) -> float:
    """The win rate among equals: their share of the games that there were to win."""
    return share_of_seats * (1 - unfinished / games) if unfinished else share_of_seats

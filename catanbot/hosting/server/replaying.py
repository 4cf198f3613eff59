"""A game from its stored moves. Either function raises `ValueError` unless they are legal."""

import asyncio
from collections.abc import Sequence

from catanbot_runtime.game import Game
from catanbot_runtime.moves import Offer, Option

_MOVES_AT_A_STRETCH = 50  # about half a millisecond


def play_on(game: Game, moves: Sequence[Option]) -> Game:
    for move in moves:
        decision = game.view(game.to_act).decision
        options = () if decision is None else decision.options
        game.apply(game.to_act, move if isinstance(move, Offer) else options.index(move))
    return game


async def play_on_between_requests(game: Game, moves: Sequence[Option]) -> Game:
    """A thread would do worse: a request would wait 5 ms for the interpreter after each read and write."""
    for start in range(0, len(moves), _MOVES_AT_A_STRETCH):
        play_on(game, moves[start : start + _MOVES_AT_A_STRETCH])
        await asyncio.sleep(0)
    return game

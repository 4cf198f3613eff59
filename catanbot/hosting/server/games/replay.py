"""A game from its stored moves. Raises `ValueError` unless they are legal."""

import asyncio
from collections.abc import Sequence

from catanbot_runtime.game.game import Game
from catanbot_runtime.model.moves import Offer, Option

_MOVES_AT_A_STRETCH = 50  # about half a millisecond


async def play_on_between_requests(game: Game, moves: Sequence[Option]) -> Game:
    """A thread would do worse: a request would wait 5 ms for the interpreter after each read and write."""
    for played, move in enumerate(moves, start=1):
        decision = game.view(game.to_act).decision
        options = () if decision is None else decision.options
        game.apply(game.to_act, move if isinstance(move, Offer) else options.index(move))
        if played % _MOVES_AT_A_STRETCH == 0:
            await asyncio.sleep(0)
    return game

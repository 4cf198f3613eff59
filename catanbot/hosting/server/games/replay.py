"""Replays stored moves. An illegal move raises `ValueError`."""

import asyncio
from collections.abc import Sequence

from catanbot.hosting.server.errors import ApiError
from catanbot_runtime.game.game import Game
from catanbot_runtime.model.moves import Offer, Option

_MOVES_BETWEEN_YIELDS = 50  # about half a millisecond


def replay_move(game: Game, move: Option) -> None:
    decision = game.view(game.to_act).decision
    options = () if decision is None else decision.options
    game.apply(game.to_act, move if isinstance(move, Offer) else options.index(move))


async def replay_moves(game: Game, moves: Sequence[Option]) -> Game:
    """Yields to the event loop often. In a thread, it would make requests wait 5 ms for the GIL after each I/O call."""
    for played, move in enumerate(moves, start=1):
        replay_move(game, move)
        if played % _MOVES_BETWEEN_YIELDS == 0:
            await asyncio.sleep(0)
    return game


def require_ply(game: Game, ply: int) -> None:
    if ply > game.ply:
        raise ApiError("not_found", f"there is no ply {ply}: the game is at ply {game.ply}")

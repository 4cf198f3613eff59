"""Replays stored moves. An illegal move raises `ValueError`."""

import asyncio
from collections.abc import Sequence

from catanbot.hosting.server.errors import ApiError
from catanbot_runtime.game.game import Game, play_move
from catanbot_runtime.model.moves import Option

_MOVES_BETWEEN_YIELDS = 50  # about half a millisecond


async def replay_moves(game: Game, moves: Sequence[Option]) -> Game:
    """Yields to the event loop often. In a thread, it would make requests wait 5 ms for the GIL after each I/O call."""
    for played, move in enumerate(moves, start=1):
        play_move(game, move)
        if played % _MOVES_BETWEEN_YIELDS == 0:
            await asyncio.sleep(0)
    return game


def require_ply(game: Game, ply: int) -> None:
    if ply > game.ply:
        raise ApiError("not_found", f"there is no ply {ply}: the game is at ply {game.ply}")

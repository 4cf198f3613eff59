"""Opening a table, and what anyone who knows its id may see of it."""

import asyncio
from typing import Any, cast

import msgspec
from litestar import get, post
from litestar.params import JSONBody

from catanbot.hosting.server.api import presenters
from catanbot.hosting.server.api.error_handlers import refusals
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import FOR_A_SEAT_OR_A_SPECTATOR, AtPly, GameId, Since
from catanbot.hosting.server.schemas import GameSummary, Log, NewGame, OpenedGame, PublicState


@post("/games", operation_id="open_game", responses=refusals(400, 403, 408, 413, 415, 422, 429))
async def open_game(request: ApiRequest, data: JSONBody[NewGame]) -> OpenedGame:
    """Open a table. Play starts at once, and this reply alone holds the open seats' tokens."""
    return presenters.opened(*request.service.open_table(data))


@get("/games/{game_id:str}", operation_id="get_game", responses=refusals(400, 404, 410))
async def get_game(request: ApiRequest, game_id: GameId) -> GameSummary:
    """Who sits where, whose decision it is, and in the end the result."""
    return presenters.summary(await request.table(game_id))


@get("/games/{game_id:str}/state", operation_id="get_state", responses=refusals(400, 404, 410))
async def get_state(request: ApiRequest, game_id: GameId, ply: AtPly = None) -> PublicState:
    """The table as a spectator sees it. Once the game has ended, every seat's cards are shown."""
    table = await request.table(game_id)
    return presenters.public_state(await request.game_at(table, ply), cards_up=not table.live)


@get(
    "/games/{game_id:str}/log",
    operation_id="get_log",
    security=FOR_A_SEAT_OR_A_SPECTATOR,
    responses=refusals(400, 401, 404, 410),
)
async def get_log(request: ApiRequest, game_id: GameId, since: Since = 0) -> Log:
    """The moves so far, as the token's seat saw them, or with no token as a spectator did."""
    table = await request.table(game_id)
    return presenters.log(table, request.viewer_at(table), since)


@get("/games/{game_id:str}/record", operation_id="get_record", responses=refusals(400, 404, 409, 410))
async def get_record(request: ApiRequest, game_id: GameId) -> dict[str, Any]:
    """The record of a game that has ended, which `catanbot replay` reads."""
    table = await request.table(game_id)
    return cast(dict[str, Any], msgspec.Raw(await asyncio.to_thread(lambda: presenters.record(table).to_json())))

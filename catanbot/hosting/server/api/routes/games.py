"""Routes that create a game, and that show it to anyone who knows its id."""

import asyncio
from typing import Any, cast

import msgspec
from litestar import get, post
from litestar.params import JSONBody

from catanbot.hosting.server.api import presenters
from catanbot.hosting.server.api.error_handlers import errors
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import TOKEN_OPTIONAL, AtPly, GameId, Since
from catanbot.hosting.server.schemas import GameSummary, Log, NewGame, OpenedGame, PublicState


@post("/games", operation_id="open_game", responses=errors(400, 403, 408, 413, 415, 422, 429))
async def open_game(request: ApiRequest, data: JSONBody[NewGame]) -> OpenedGame:
    """Create a game. Play starts at once. Only this response holds its token and its invitations."""
    return presenters.opened(*await request.service.open_table(data, request.client_name))


@get("/games/{game_id:str}", operation_id="get_game", responses=errors(400, 404, 410))
async def get_game(request: ApiRequest, game_id: GameId) -> GameSummary:
    """The game's seats and settings, whose decision it is, and the result once it has ended."""
    return presenters.summary(await request.table(game_id), for_operator=request.is_operator)


@get("/games/{game_id:str}/state", operation_id="get_state", responses=errors(400, 404, 410))
async def get_state(request: ApiRequest, game_id: GameId, ply: AtPly = None) -> PublicState:
    """The table as a spectator sees it. Once the game has ended, every seat's cards are shown."""
    table = await request.table(game_id)
    return presenters.public_state(await request.game_at(table, ply), reveal_cards=not table.live)


@get("/games/{game_id:str}/log", operation_id="get_log", security=TOKEN_OPTIONAL, responses=errors(400, 401, 404, 410))
async def get_log(request: ApiRequest, game_id: GameId, since: Since = 0) -> Log:
    """The moves so far, as the token's seat saw them. With no token, as a spectator saw them."""
    table = await request.table(game_id)
    return presenters.log(table, request.authenticate_optional(table), since)


@get("/games/{game_id:str}/record", operation_id="get_record", responses=errors(400, 404, 409, 410))
async def get_record(request: ApiRequest, game_id: GameId) -> dict[str, Any]:
    """The record of a game that has ended, which `catanbot replay` reads."""
    table = await request.table(game_id)
    return cast(dict[str, Any], msgspec.Raw(await asyncio.to_thread(lambda: presenters.record(table).to_json())))

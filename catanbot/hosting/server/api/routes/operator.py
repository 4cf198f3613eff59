"""Routes for the operator: the metrics, and listing, reading and deleting what the server stores."""

from typing import Annotated

from litestar import Response, delete, get
from litestar.params import PathParameter, QueryParameter
from prometheus_client import generate_latest

from catanbot.hosting.server.api.error_handlers import errors
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import OPERATOR_ONLY, GameId
from catanbot.hosting.server.schemas import BotPage, GamePage, Status, StoredBot

_METRICS_TYPE = "text/plain; version=0.0.4"

BotHash = Annotated[str, PathParameter(description="From its upload.")]
PageSize = Annotated[int, QueryParameter(ge=1, le=1000, description="The most entries on the page.")]
AfterHash = Annotated[str, QueryParameter(pattern="^[0-9a-f]{0,64}$", description="The `next` of the page before.")]
AfterNumber = Annotated[int, QueryParameter(ge=0, le=2**53, description="The `next` of the page before.")]
WithStatus = Annotated[Status | None, QueryParameter(description="List only these games.")]


@get("/metrics", operation_id="get_metrics", media_type="text/plain", security=OPERATOR_ONLY, responses=errors(401))
async def get_metrics(request: ApiRequest) -> Response[str]:
    """Prometheus metrics. They are private, because a bot's step count depends on its hand."""
    request.require_operator()
    return Response(generate_latest(request.service.metrics.registry).decode(), media_type=_METRICS_TYPE)


@get("/bots", operation_id="list_bots", security=OPERATOR_ONLY, responses=errors(400, 401))
async def list_bots(request: ApiRequest, after: AfterHash = "", limit: PageSize = 100) -> BotPage:
    """The stored bots, in the order of their hashes."""
    request.require_operator()
    return await request.service.uploads.page(after, limit)


@get("/bots/{bot_hash:str}", operation_id="get_bot", security=OPERATOR_ONLY, responses=errors(400, 401, 404, 410, 429))
async def get_bot(request: ApiRequest, bot_hash: BotHash) -> StoredBot:
    """An uploaded bot, with its text."""
    request.require_operator()
    return await request.service.uploads.get(bot_hash, request.client_name)


@delete("/bots/{bot_hash:str}", operation_id="delete_bot", security=OPERATOR_ONLY, responses=errors(400, 401, 404))
async def delete_bot(request: ApiRequest, bot_hash: BotHash) -> None:
    """Delete a bot. Its seats in live games forfeit."""
    request.require_operator()
    await request.service.uploads.delete(bot_hash, "operator")


@get("/games", operation_id="list_games", security=OPERATOR_ONLY, responses=errors(400, 401))
async def list_games(
    request: ApiRequest, after: AfterNumber = 0, limit: PageSize = 100, status: WithStatus = None
) -> GamePage:
    """The stored games, in the order in which they were opened."""
    request.require_operator()
    games = request.service.repository.page(after, limit + 1, status)
    return GamePage(games[:limit], next=games[limit - 1].number if len(games) > limit else None)


@delete("/games/{game_id:str}", operation_id="delete_game", security=OPERATOR_ONLY, responses=errors(400, 401, 404))
async def delete_game(request: ApiRequest, game_id: GameId) -> None:
    """Delete a game with its moves. A live one stops."""
    request.require_operator()
    await request.service.lobby.delete(game_id, "operator")

"""Playing an open seat. The token says which, so no request can name another's."""

from http import HTTPStatus
from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec.structs import asdict

from catanbot.hosting.server.api import presenters
from catanbot.hosting.server.api.error_handlers import refusals
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import FOR_A_SEAT, AtPly, GameId, Wait
from catanbot.hosting.server.schemas import Accepted, Hint, Intent, Pending
from catanbot_runtime.formats.view import ViewForm
from catanbot_runtime.model.moves import Offer

WithView = Annotated[bool, QueryParameter(description="Include the seat's view, which saves a request.")]


@get("/games/{game_id:str}/view", operation_id="get_view", security=FOR_A_SEAT, responses=refusals(400, 401, 404, 410))
async def get_view(request: ApiRequest, game_id: GameId, ply: AtPly = None) -> ViewForm:
    """All that the seat may know."""
    table = await request.table(game_id)
    seat = request.seat_at(table)
    return presenters.view_form((await request.game_at(table, ply)).view(seat))


@get(
    "/games/{game_id:str}/pending",
    operation_id="get_pending",
    security=FOR_A_SEAT,
    responses=refusals(400, 401, 404, 410, 429),
)
async def get_pending(request: ApiRequest, game_id: GameId, wait: Wait = 0, view: WithView = False) -> Pending:
    """The seat's decision, if it has one. With `wait`, the reply is held until it has, or the game ends."""
    table = await request.table(game_id)
    seat = request.seat_at(table)
    if wait and table.to_act != seat:
        with table.polled_by(seat):
            async with request.while_connected():
                await table.until(lambda: table.to_act == seat, wait)
    return presenters.pending(table, seat, with_view=view)


@post(
    "/games/{game_id:str}/intent",
    operation_id="post_intent",
    status_code=HTTPStatus.OK.value,
    security=FOR_A_SEAT,
    responses=refusals(400, 401, 404, 408, 409, 410, 413, 415, 422),
)
async def post_intent(request: ApiRequest, game_id: GameId, data: JSONBody[Intent]) -> Accepted:
    """Answer the pending decision. The move is stored before this replies; a refusal changes nothing."""
    table = await request.table(game_id)
    answer = data.index if data.offer is None else Offer(asdict(data.offer.give), asdict(data.offer.get))
    table.submit_move(request.seat_at(table), answer, data.ply)
    return Accepted(table.status, table.game.ply)


@get(
    "/games/{game_id:str}/hint",
    operation_id="get_hint",
    security=FOR_A_SEAT,
    responses=refusals(400, 401, 404, 409, 410, 429),
)
async def get_hint(request: ApiRequest, game_id: GameId) -> Hint:
    """What the top level would do with the seat's view."""
    table = await request.table(game_id)
    return await request.service.hint(table, request.seat_at(table))

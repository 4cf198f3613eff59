"""Routes for playing an open seat. The token identifies the seat, so a request cannot act for another."""

from http import HTTPStatus
from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec.structs import asdict

from catanbot.hosting.server.api import presenters
from catanbot.hosting.server.api.error_handlers import errors
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import TOKEN_REQUIRED, AtPly, GameId, Wait
from catanbot.hosting.server.schemas import Accepted, Hint, Intent, Joined, JoinRequest, Pending
from catanbot_runtime.formats.view_forms import ViewForm
from catanbot_runtime.model.moves import Offer

WithView = Annotated[bool, QueryParameter(description="Include the seat's view, which saves a request.")]


@post(
    "/games/{game_id:str}/join",
    operation_id="join_game",
    status_code=HTTPStatus.OK.value,
    responses=errors(400, 401, 404, 408, 409, 410, 413, 415),
)
async def join(request: ApiRequest, game_id: GameId, data: JSONBody[JoinRequest]) -> Joined:
    """Exchange an invitation, once, for its seat's token. Only this response holds that token."""
    table = await request.table(game_id)
    return Joined(*await table.join(data.invitation))


@get(
    "/games/{game_id:str}/view", operation_id="get_view", security=TOKEN_REQUIRED, responses=errors(400, 401, 404, 410)
)
async def get_view(request: ApiRequest, game_id: GameId, ply: AtPly = None) -> ViewForm:
    """Everything that the token's seat may know."""
    table = await request.table(game_id)
    seat = request.authenticate(table)
    return presenters.raw_view((await request.game_at(table, ply)).view(seat))


@get(
    "/games/{game_id:str}/pending",
    operation_id="get_pending",
    security=TOKEN_REQUIRED,
    responses=errors(400, 401, 404, 410, 429),
)
async def get_pending(request: ApiRequest, game_id: GameId, wait: Wait = 0, view: WithView = False) -> Pending:
    """The seat's decision, if it has one. With `wait`, this long-polls until it has one or the game ends."""
    table = await request.table(game_id)
    seat = request.authenticate(table)
    if wait and table.to_act != seat:
        with table.long_poll(seat):
            async with request.cancel_on_disconnect():
                await table.wait_until(lambda: table.to_act == seat, wait)
    return presenters.pending(table, seat, with_view=view)


@post(
    "/games/{game_id:str}/intent",
    operation_id="post_intent",
    status_code=HTTPStatus.OK.value,
    security=TOKEN_REQUIRED,
    responses=errors(400, 401, 404, 408, 409, 410, 413, 415, 422),
)
async def post_intent(request: ApiRequest, game_id: GameId, data: JSONBody[Intent]) -> Accepted:
    """Answer the pending decision. The move is on disk before the response is sent; an error changes nothing."""
    table = await request.table(game_id)
    answer = data.index if data.offer is None else Offer(asdict(data.offer.give), asdict(data.offer.get))
    status = await table.submit_move(request.authenticate(table), answer, data.ply)
    return Accepted(status, data.ply + 1)


@get(
    "/games/{game_id:str}/hint",
    operation_id="get_hint",
    security=TOKEN_REQUIRED,
    responses=errors(400, 401, 404, 409, 410, 429),
)
async def get_hint(request: ApiRequest, game_id: GameId) -> Hint:
    """The move that the strongest level would make, given the seat's view."""
    table = await request.table(game_id)
    seat = request.authenticate(table)
    async with request.cancel_on_disconnect():
        return await request.service.chooser.hint(table, seat, request.client_name)

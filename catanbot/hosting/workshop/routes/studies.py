"""Routes for studying a position."""

from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from litestar.status_codes import HTTP_200_OK

from catanbot.hosting.server.api import presenters
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.schemas import NewGame, OpenedGame
from catanbot.hosting.workshop.state import state_of
from catanbot.hosting.workshop.studying.asking import Study, StudyRequest, study
from catanbot.hosting.workshop.studying.setup import Setup, empty_setup, read_setup, view_of
from catanbot_runtime.errors import FormatError
from catanbot_runtime.formats.codec import Schema
from catanbot_runtime.model.board import shuffled_board
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS, layout_for
from catanbot_runtime.rng import secret_seed

Seats = Annotated[int, QueryParameter(ge=MIN_SEATS, le=MAX_SEATS)]


class TableRequest(Schema, frozen=True):
    table: NewGame
    setup: Setup


@get("/setups")
async def shuffle_setup(seats: Seats, seed: Annotated[int | None, QueryParameter(ge=0, le=2**53)] = None) -> Setup:
    return empty_setup(shuffled_board(layout_for(seats), secret_seed() if seed is None else seed), seats)


@post("/setups", status_code=HTTP_200_OK)
async def import_setup(request: ApiRequest, seats: Seats) -> Setup:
    try:
        return read_setup(await request.body(), seats)
    except FormatError as error:
        raise ApiError("bad_view", f"this is no board or position: {error}") from None


@post("/study", status_code=HTTP_200_OK)
async def ask_about(request: ApiRequest, data: JSONBody[StudyRequest]) -> Study:
    return await study(data, state_of(request).library, request.service, request.client_name)


@post("/tables")
async def play_from(request: ApiRequest, data: JSONBody[TableRequest]) -> OpenedGame:
    try:
        view = view_of(data.setup)
    except FormatError as error:
        raise ApiError("bad_view", str(error)) from None
    if view.over or len(view.seats) != len(data.table.seats):
        raise ApiError("bad_table", "the game is over in this position" if view.over else "it has other seats")
    return presenters.opened(*await request.service.open_table(data.table, request.client_name, view))

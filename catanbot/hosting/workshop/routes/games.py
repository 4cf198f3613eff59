"""Routes that show and explain games: to the owner, and to a player with a seat's token."""

import asyncio
from itertools import starmap
from typing import Annotated

import segno
from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from litestar.status_codes import HTTP_200_OK

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import OPTIONAL_PLY, AtPly, GameId, Since
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.workshop.schemas import MomentRequest, QrRequest, SeatNumber, WhyRequest
from catanbot.hosting.workshop.state import state_of
from catanbot.hosting.workshop.watching.frames import Frame, frame_at
from catanbot.hosting.workshop.watching.listing import GameEntry, record_entry, table_entry
from catanbot.hosting.workshop.watching.moments import Moment, moment_of
from catanbot.hosting.workshop.watching.session_cache import is_record
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot.hosting.workshop.watching.why import WhyResponse, explain_move
from catanbot_runtime.arguments import LARGEST_NUMBER

_MAX_RECORD_BYTES = 10_000_000  # a game of a thousand turns has about a tenth of that
_LONG_POLL_TIMEOUT = 25

After = Annotated[int | None, QueryParameter(description="Wait until play has passed this ply.", **OPTIONAL_PLY)]


@post("/records", request_max_body_size=_MAX_RECORD_BYTES)
async def open_record(request: ApiRequest) -> dict[str, str]:
    return {"id": await asyncio.to_thread(state_of(request).sessions.store_record, await request.body())}


@get("/games")
async def list_games(request: ApiRequest) -> list[GameEntry]:
    """The live ones first, and then the newest."""
    records = await asyncio.to_thread(lambda: list(state_of(request).sessions.stored_records()))
    tables = request.service.repository.page(0, LARGEST_NUMBER, None)
    entries = *map(table_entry, tables), *starmap(record_entry, records)
    return sorted(entries, key=lambda entry: (entry.status != "live", -entry.at))


@post("/games/{game_id:str}/invitation", status_code=HTTP_200_OK)
async def invite_again(request: ApiRequest, game_id: GameId, data: JSONBody[SeatNumber]) -> dict[str, str]:
    return {"invitation": await (await request.table(game_id)).invite_again(data.seat)}


@post("/games/{game_id:str}/moment", status_code=HTTP_200_OK)
async def get_moment(request: ApiRequest, game_id: GameId, data: JSONBody[MomentRequest]) -> Moment:
    return moment_of(data, await session_for(request, game_id))


@get("/games/{game_id:str}")
async def get_frame(
    request: ApiRequest, game_id: GameId, ply: AtPly = None, since: Since = 0, after: After = None
) -> Frame:
    if not is_record(game_id):
        await _wait(request, await request.table(game_id), after)
    return frame_at(await session_for(request, game_id), ply, since)


@post("/games/{game_id:str}/why", status_code=HTTP_200_OK)
async def ask_why(request: ApiRequest, game_id: GameId, data: JSONBody[WhyRequest]) -> WhyResponse:
    session = await session_for(request, game_id)
    return await explain_move(data, session, state_of(request).library, request.service, request.client_name)


@get("/seat/{game_id:str}")
async def get_seat_frame(request: ApiRequest, game_id: GameId, since: Since = 0, after: After = None) -> Frame:
    table = await request.table(game_id)
    seat = request.authenticate(table)
    with table.long_poll(seat):
        await _wait(request, table, after)
    return frame_at(state_of(request).sessions.for_table(table, seat), None, since)


@post("/qr", status_code=HTTP_200_OK)
async def draw_qr_code(data: JSONBody[QrRequest]) -> dict[str, str]:
    """Draws a link as a QR code, because its token is too long to type on a phone."""
    return {"svg": segno.make(data.url, micro=False).svg_inline(omitsize=True, light="#fff")}


async def session_for(request: ApiRequest, game_id: str) -> ViewerSession:
    sessions = state_of(request).sessions
    if is_record(game_id):
        return await sessions.for_record(game_id)
    table = await request.table(game_id)
    return sessions.for_table(table, request.authenticate_optional(table))


async def _wait(request: ApiRequest, table: Table, after: int | None) -> None:
    if after is not None:
        async with request.cancel_on_disconnect():
            await table.wait_past_ply(after, _LONG_POLL_TIMEOUT)

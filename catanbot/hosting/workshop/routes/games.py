"""Games as scenes: for the owner, who watches and asks why, and for whoever holds a seat's token."""

import asyncio
from typing import Annotated

import segno
from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from litestar.status_codes import HTTP_200_OK

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import OPTIONAL_PLY, AtPly, GameId, Since
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.workshop.schemas import Link, Question
from catanbot.hosting.workshop.state import bench_of
from catanbot.hosting.workshop.watching.archive import is_record
from catanbot.hosting.workshop.watching.frames import Scene, scene
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot.hosting.workshop.watching.why import Answer, ask

_LONGEST_RECORD = 10_000_000  # bytes; a game of a thousand turns has about a tenth of that
_SECONDS_TO_HOLD_A_REPLY = 25

After = Annotated[int | None, QueryParameter(description="Wait until play has passed this ply.", **OPTIONAL_PLY)]


@post("/records", request_max_body_size=_LONGEST_RECORD)
async def open_record(request: ApiRequest) -> dict[str, str]:
    return {"id": await asyncio.to_thread(bench_of(request).archive.keep, await request.body())}


@get("/games/{game_id:str}")
async def get_scene(
    request: ApiRequest, game_id: GameId, ply: AtPly = None, since: Since = 0, after: After = None
) -> Scene:
    if not is_record(game_id):
        await _wait(request, await request.table(game_id), after)
    return scene(await _sitting(request, game_id), ply, since)


@post("/games/{game_id:str}/why", status_code=HTTP_200_OK)
async def ask_why(request: ApiRequest, game_id: GameId, data: JSONBody[Question]) -> Answer:
    return await ask(data, await _sitting(request, game_id), request.service.uploads, bench_of(request).explainers)


@get("/seat/{game_id:str}")
async def get_seat_scene(request: ApiRequest, game_id: GameId, since: Since = 0, after: After = None) -> Scene:
    table = await request.table(game_id)
    seat = request.seat_at(table)
    with table.polled_by(seat):
        await _wait(request, table, after)
    return scene(bench_of(request).archive.at_table(table, seat), None, since)


@post("/qr", status_code=HTTP_200_OK)
async def draw_link(data: JSONBody[Link]) -> dict[str, str]:
    """For a phone's camera, since nobody can type a token."""
    return {"svg": segno.make(data.url, micro=False).svg_inline(omitsize=True, light="#fff")}


async def _sitting(request: ApiRequest, game_id: str) -> ViewerSession:
    archive = bench_of(request).archive
    if is_record(game_id):
        return await archive.of_record(game_id)
    table = await request.table(game_id)
    return archive.at_table(table, request.viewer_at(table))


async def _wait(request: ApiRequest, table: Table, after: int | None) -> None:
    if after is not None:
        async with request.while_connected():
            await table.past(after, _SECONDS_TO_HOLD_A_REPLY)

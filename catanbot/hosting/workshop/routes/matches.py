"""Measuring a bot. The latest match stays on the server, so a reload finds it."""

from litestar import delete, get, post
from litestar.params import JSONBody
from litestar.status_codes import HTTP_200_OK

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.workshop.measuring import Progress
from catanbot.hosting.workshop.schemas import MatchRequest
from catanbot.hosting.workshop.state import bench_of


@post("/measure")
async def start_match(request: ApiRequest, data: JSONBody[MatchRequest]) -> Progress:
    return bench_of(request).start_match(data).progress()


@get("/measure")
async def get_match(request: ApiRequest) -> Progress | None:
    match = bench_of(request).match
    return match.progress() if match else None


@delete("/measure", status_code=HTTP_200_OK)
async def cancel_match(request: ApiRequest) -> Progress | None:
    if (match := bench_of(request).match) is None:
        return None
    await match.cancel()
    return match.progress()

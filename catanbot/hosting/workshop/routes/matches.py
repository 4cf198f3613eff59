"""Routes that start, poll and cancel a match. The server keeps the latest one, so it outlasts a page reload."""

from litestar import delete, get, post
from litestar.params import JSONBody
from litestar.status_codes import HTTP_200_OK

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.workshop.measuring import MatchProgress
from catanbot.hosting.workshop.schemas import MatchRequest
from catanbot.hosting.workshop.state import state_of


@post("/measure")
async def start_match(request: ApiRequest, data: JSONBody[MatchRequest]) -> MatchProgress:
    return state_of(request).start_match(data).progress()


@get("/measure")
async def get_match(request: ApiRequest) -> MatchProgress | None:
    match = state_of(request).match
    return match.progress() if match else None


@delete("/measure", status_code=HTTP_200_OK)
async def cancel_match(request: ApiRequest) -> MatchProgress | None:
    if (match := state_of(request).match) is None:
        return None
    await match.cancel()
    return match.progress()

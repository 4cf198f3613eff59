"""Routes for the health check, the built-in players, uploads, and asking either for a move."""

from http import HTTPStatus
from importlib import metadata
from typing import Annotated

import msgspec
from litestar import get, post
from litestar.params import JSONBody, PathParameter

from catanbot.hosting.server.api.error_handlers import errors
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.schemas import (
    API_VERSION,
    ChooseRequest,
    Chosen,
    Health,
    Policies,
    Policy,
    Upload,
    Uploaded,
)

VERSION = metadata.version("catanbot")

HashOrName = Annotated[
    str, PathParameter(description="An upload's hash, a policy's name, or a level such as `level3`.")
]


@get("/health", operation_id="health")
async def health(request: ApiRequest) -> Health:
    """Whether the server is up."""
    return Health("ok", VERSION, API_VERSION, len(request.service.lobby))


@get("/bot-policies", operation_id="list_policies")
async def list_policies(request: ApiRequest) -> Policies:
    """The registered players that can be seated by name, with their table sizes and measured strength."""
    catalogue = request.service.catalogue
    return Policies(
        catalogue.default, [msgspec.convert(entry.to_dict(), Policy) for entry in catalogue.entries.values()]
    )


@post("/bots", operation_id="upload_bot", responses=errors(400, 408, 413, 415, 422, 429))
async def upload_bot(request: ApiRequest, data: JSONBody[Upload]) -> Uploaded:
    """Check, compile and store a bot. The same text always gives the same hash and warnings."""
    return await request.service.uploads.put(data.text, request.client_name)


@post(
    "/bots/{bot_hash:str}/choose",
    operation_id="choose",
    status_code=HTTPStatus.OK.value,
    responses=errors(400, 404, 408, 413, 415, 422, 429),
)
async def choose(request: ApiRequest, bot_hash: HashOrName, data: JSONBody[ChooseRequest]) -> Chosen:
    """The player's move in a view or a typed position. The answer depends on the request alone."""
    async with request.cancel_on_disconnect():
        return await request.service.chooser.choose(bot_hash, data, request.client_name)

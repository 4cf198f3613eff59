"""Routes for the editor and for saved bots."""

import asyncio

from litestar import get, post
from litestar.params import JSONBody
from litestar.status_codes import HTTP_200_OK
from msgspec import Struct

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.workshop.saved_bots import SavedBot, Version
from catanbot.hosting.workshop.schemas import BotText, CompletionRequest, DepthRequest, Draft, Listing
from catanbot.hosting.workshop.state import state_of
from catanbot.hosting.workshop.writing import checking, completing, hover
from catanbot.hosting.workshop.writing.manual import manual_html, manual_text
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.syntax.settings_note import with_depth
from catanbot_compiler.syntax.source import decode, normalise, refuse_stray_bytes


class Manual(Struct):
    markdown: str
    html: str


@get("/manual")
async def get_manual() -> Manual:
    return Manual(manual_text(), manual_html())


@post("/check", status_code=HTTP_200_OK)
async def check(data: JSONBody[BotText]) -> checking.CheckResult:
    return await asyncio.to_thread(checking.check, data.text)


@post("/complete", status_code=HTTP_200_OK)
async def complete(data: JSONBody[CompletionRequest]) -> completing.Completions:
    return await asyncio.to_thread(completing.complete, data.text, data.caret)


@post("/help", status_code=HTTP_200_OK)
async def get_help(data: JSONBody[CompletionRequest]) -> hover.Help | None:
    return await asyncio.to_thread(hover.help_at, data.text, data.caret)


@post("/depth", status_code=HTTP_200_OK)
async def set_depth(data: JSONBody[DepthRequest]) -> BotText:
    """The text, with this depth in its settings note."""
    return BotText(await asyncio.to_thread(with_depth, data.text, data.depth))


@post("/import", status_code=HTTP_200_OK)
async def import_bot(request: ApiRequest) -> BotText:
    """Decodes an uploaded `.bot` file, as the command line does."""
    text = normalise(decode(await request.body()))
    if not text.strip():
        raise ApiError("bot_refused", "this file is empty")
    try:
        refuse_stray_bytes(text)
    except BotError as error:
        raise ApiError("bot_refused", f"this file is not a bot's text: {error}", error.errors) from None
    return BotText(text)


@get("/bots")
async def list_bots(request: ApiRequest) -> list[SavedBot]:
    return state_of(request).library.bots()


@post("/save", status_code=HTTP_200_OK)
async def save_bot(request: ApiRequest, data: JSONBody[Draft]) -> Version:
    return state_of(request).library.save(data)


@post("/listing", status_code=HTTP_200_OK)
async def set_listed(request: ApiRequest, data: JSONBody[Listing]) -> Listing:
    if not state_of(request).library.set_listed(data.name, data.listed):
        raise ApiError("not_found", "there is no saved bot of that name")
    return data

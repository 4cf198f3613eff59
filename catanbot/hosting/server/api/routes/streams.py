"""A game as server-sent events. A stream holds only its position in the game, so a slow client needs no buffer."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from litestar import get
from litestar.params import HeaderParameter
from litestar.response import ServerSentEvent, ServerSentEventMessage

from catanbot.hosting.server.api import presenters
from catanbot.hosting.server.api.error_handlers import errors
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import TOKEN_OPTIONAL, GameId, Since
from catanbot.hosting.server.games.table import Table
from catanbot_runtime.formats.codec import encode

HEARTBEAT_INTERVAL = 15  # seconds

LastEventId = Annotated[
    str,  # a client that has seen no event yet may send it empty
    HeaderParameter(name="Last-Event-ID", description="Resume after this id, not at `since`.", pattern="^[0-9]{0,10}$"),
]


@get(
    "/games/{game_id:str}/events",
    operation_id="stream_events",
    media_type="text/event-stream",
    security=TOKEN_OPTIONAL,
    responses=errors(400, 401, 404, 410, 429),
)
async def stream_events(
    request: ApiRequest, game_id: GameId, since: Since = 0, last_event_id: LastEventId = ""
) -> ServerSentEvent:
    """Sends each `move` with its ply as id, `pending` when the token's seat must decide, and `end` with the summary."""
    table = await request.table(game_id)
    first = int(last_event_id) + 1 if last_event_id else since
    messages = _messages(table, request.authenticate_optional(table), first, for_operator=request.is_operator)
    return ServerSentEvent(messages, headers={"Cache-Control": "no-store"})


async def _messages(
    table: Table, seat: int | None, since: int, *, for_operator: bool
) -> AsyncIterator[ServerSentEventMessage]:
    sent_up_to = None
    while table.in_play or sent_up_to != table.game.ply:
        if sent_up_to == table.game.ply:
            yield ServerSentEventMessage(data=None, comment="still here")
        else:
            # Read both before sending anything, because the game may advance while a message is being sent.
            sent_up_to, log = table.game.ply, presenters.log(table, seat, since)
            pending = presenters.pending(table, seat, with_view=False) if seat is not None else None
            for event in log.events:
                yield ServerSentEventMessage(event.to_json(), event="move", id=event.ply)
                await asyncio.sleep(0)  # a long game's backlog must not hold up other requests
            if pending is not None and pending.decision is not None:
                yield ServerSentEventMessage(encode(pending), event="pending")
            since = log.next
        await table.wait_past_ply(sent_up_to, HEARTBEAT_INTERVAL)
    if not table.live:
        yield ServerSentEventMessage(encode(presenters.summary(table, for_operator=for_operator)), event="end")

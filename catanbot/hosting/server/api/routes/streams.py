"""A game as server-sent events. A stream is a cursor into the game, so a slow reader costs no memory."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from litestar import get
from litestar.params import HeaderParameter
from litestar.response import ServerSentEvent, ServerSentEventMessage

from catanbot.hosting.server.api import presenters
from catanbot.hosting.server.api.error_handlers import refusals
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes.parameters import FOR_A_SEAT_OR_A_SPECTATOR, OPTIONAL_PLY, GameId, Since
from catanbot.hosting.server.games.table import Table
from catanbot_runtime.formats.codec import encode

SECONDS_BETWEEN_HEARTBEATS = 15

LastEventId = Annotated[
    int | None,
    HeaderParameter(name="Last-Event-ID", description="Resume after this id; it overrides `since`.", **OPTIONAL_PLY),
]


@get(
    "/games/{game_id:str}/events",
    operation_id="stream_events",
    media_type="text/event-stream",
    security=FOR_A_SEAT_OR_A_SPECTATOR,
    responses=refusals(400, 401, 404, 410, 429),
)
async def stream_events(
    request: ApiRequest, game_id: GameId, since: Since = 0, last_event_id: LastEventId = None
) -> ServerSentEvent:
    """Each `move`, with its ply as id; `pending` when the token's seat is asked; and last, `end` with the summary."""
    table = await request.table(game_id)
    first = since if last_event_id is None else last_event_id + 1
    return ServerSentEvent(_messages(table, request.viewer_at(table), first))


async def _messages(table: Table, seat: int | None, since: int) -> AsyncIterator[ServerSentEventMessage]:
    told_up_to = None
    while table.in_play or told_up_to != table.game.ply:
        if told_up_to == table.game.ply:
            yield ServerSentEventMessage(data=None, comment="still here")
        else:
            # Both are taken before anything is sent, since the game may move on while a message is on its way.
            told_up_to, log = table.game.ply, presenters.log(table, seat, since)
            asked = presenters.pending(table, seat, with_view=False) if seat is not None else None
            for event in log.events:
                yield ServerSentEventMessage(event.to_json(), event="move", id=event.ply)
                await asyncio.sleep(0)  # a long game's backlog must not hold up other requests
            if asked is not None and asked.decision is not None:
                yield ServerSentEventMessage(encode(asked), event="pending")
            since = log.next
        await table.past(told_up_to, SECONDS_BETWEEN_HEARTBEATS)
    if not table.live:
        yield ServerSentEventMessage(encode(presenters.summary(table)), event="end")

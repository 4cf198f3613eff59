"""The routes under `/api`. Each reads its request, calls the service, and has `presenters` build the response."""

from litestar import Router

from catanbot.hosting.server.api.rate_limits import StreamLimit, rate_limit
from catanbot.hosting.server.api.routes import bots, games, operator, seats, streams
from catanbot.hosting.server.config import Limits


def api(limits: Limits) -> Router:
    return Router(
        "/api",
        route_handlers=[
            bots.health,
            bots.list_policies,
            Router("/", route_handlers=[bots.upload_bot], middleware=rate_limit("uploads", limits.uploads_a_minute)),
            bots.choose,
            Router("/", route_handlers=[games.open_game], middleware=rate_limit("games", limits.games_a_minute)),
            games.get_game,
            games.get_state,
            games.get_log,
            games.get_record,
            seats.join,
            seats.get_view,
            seats.get_pending,
            seats.post_intent,
            seats.get_hint,
            Router("/", route_handlers=[streams.stream_events], middleware=[StreamLimit(limits)]),
            operator.get_metrics,
            *(operator.list_bots, operator.get_bot, operator.delete_bot),
            *(operator.list_games, operator.delete_game),
        ],
    )

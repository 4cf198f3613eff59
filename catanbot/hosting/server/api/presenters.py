"""Builds the responses about a game. They decide what each client may see, so audit this file for leaks."""

import time
from typing import cast

import msgspec
from msgspec.structs import asdict, replace

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.admission import Secrets
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.schemas import Decision, GameSummary, Log, OpenedGame, Outcome, Pending, PublicState
from catanbot.players.agents.forfeit import Cause, credited_winner, names_with_forfeits
from catanbot_runtime.formats.view_forms import ViewForm
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.view import View
from catanbot_runtime.model.cards import Cards

# A forfeit's own detail may quote an agent's output or a bot's text, so only the operator gets it.
_PUBLIC_DETAILS: dict[Cause, str] = {
    "timeout": "did not answer in time",
    "crash": "failed, or is no longer on the server",
    "flood": "wrote too much",
    "illegal": "answered illegally",
    "refused": "is refused by this release of catanbot",
}


def summary(table: Table, *, for_operator: bool = False) -> GameSummary:
    setup = table.setup
    return GameSummary(
        id=table.id,
        status=table.status,
        ply=table.game.ply,
        to_act=table.to_act,
        seats=setup.seats,
        away=sorted(table.away),
        **{name: rule for name, rule in asdict(setup.rules).items() if name != "seats"},
        seat_timeout=setup.seat_timeout,
        beat=setup.beat,
        seed_chosen=setup.seed_chosen,
        result=None if table.live else _outcome(table, for_operator),
        forfeited=sorted(table.forfeits),
        invited=setup.invited_seats(),
    )


def opened(table: Table, secrets: Secrets) -> OpenedGame:
    return OpenedGame(**asdict(summary(table)), **secrets._asdict())


def public_state(game: Game, *, reveal_cards: bool) -> PublicState:
    """What a spectator sees. `reveal_cards` adds every seat's cards."""
    view = game.view(0)
    fields = msgspec.json.decode(view.to_json())
    for seat_fields, seat in zip(fields["seats"], view.seats, strict=True):
        seat_fields |= {"points": seat.points, "road_length": seat.road_length, "hand": None, "dev": None}
        if reveal_cards:
            own = game.view(seat.index)
            seat_fields |= {"hand": dict(own.hand), "dev": dict(own.dev)}
    return msgspec.convert(fields, PublicState, dec_hook=lambda _, counts: Cards.of(counts))


def raw_view(view: View) -> ViewForm:
    """Embeds the view's own JSON in a response, without decoding it."""
    return cast(ViewForm, msgspec.Raw(view.to_json()))


def pending(table: Table, seat: int, *, with_view: bool) -> Pending:
    view, is_asked = table.game.view(seat), table.to_act == seat
    deadline = table.deadline() if is_asked else None
    return Pending(
        status=table.status,
        seat=seat,
        ply=view.ply,
        to_act=table.to_act,
        decision=Decision(view.decision.kind, view.decision.options) if is_asked and view.decision else None,
        seconds_left=None if deadline is None else round(max(0, deadline - time.monotonic()), 3),
        view=raw_view(view) if with_view else None,
    )


def log(table: Table, seat: int | None, since: int) -> Log:
    events = [event for event in table.game.events(seat, since) if event.ply >= since]
    return Log(table.status, events, next=events[-1].ply + 1 if events else since)


def record(table: Table) -> Record:
    if table.live:
        raise ApiError("game_live", "a record holds every secret, so it is given only once the game has ended")
    played = table.game.record(names_with_forfeits(table.setup.player_names(), table.forfeits.values()))
    return replace(played, seating=tuple(map(table.setup.seating, range(table.game.seats))))


def _outcome(table: Table, for_operator: bool) -> Outcome:
    game = table.game
    views = map(game.view, range(game.seats))
    return Outcome(
        winner=credited_winner(game.winner, table.forfeits.values()),
        points=tuple(view.me.points + view.dev.victory_point for view in views),
        forfeits=[
            each if for_operator else replace(each, detail=_PUBLIC_DETAILS[each.cause])
            for each in table.forfeits.values()
        ],
        seed=table.setup.seed,
    )

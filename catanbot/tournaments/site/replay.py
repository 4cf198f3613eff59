"""What a page needs to step through a game: the board's history, and each move with what every seat then held."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from catanbot.explain.move_text import cards_gained, words_for
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.record import Record
from catanbot_runtime.model import moves
from catanbot_runtime.model.events import Event
from catanbot_runtime.render import draw_history

_UNEVENTFUL = moves.Offer | moves.Accept | moves.Decline | moves.Cancel | moves.EndTurn


class Frame(NamedTuple):
    ply: int | None  # of the move that led to it
    turn: int
    seat: int | None
    text: str
    holdings: list[tuple[int, str]]  # each seat's points and cards


def replay_of(record: Record) -> tuple[str, list[Frame]]:
    """The board as SVG, whose pieces say in which frames they stand, and the frames."""
    games = list(record.steps(seed=0))
    shown, frames = [games[0]], [Frame(None, games[0].view(0).turn, None, "The start", _holdings(games[0]))]
    for (before, after), event in zip(pairwise(games), record.events, strict=True):
        if not isinstance(event.move, _UNEVENTFUL):
            text = "; ".join([_told(event, before), *cards_gained(event, before, after)])
            shown.append(after)
            frames.append(Frame(event.ply, before.view(0).turn, event.seat, text, _holdings(after)))
    return draw_history([game.view(0) for game in shown]), frames


def _told(event: Event, before: Game) -> str:
    view = before.view(event.seat)
    if isinstance(event.move, moves.Confirm) and view.offer:
        return f"trade {view.offer.give} for {view.offer.get} with seat {event.move.partner}"
    if isinstance(event.outcome, tuple):
        return f"roll {sum(event.outcome)}"
    return words_for(event.move, view.position) + (f" ({event.outcome.replace('_', ' ')})" if event.outcome else "")


def _holdings(game: Game) -> list[tuple[int, str]]:
    views = map(game.view, range(game.seats))
    return [
        (view.me.points + view.dev.victory_point, "; ".join(_held(game, view.seat)) or "no cards") for view in views
    ]


def _held(game: Game, seat: int) -> Iterator[str]:
    view = game.view(seat)
    yield from (str(cards) for cards in (view.hand, view.dev) if cards)
    yield from (
        award
        for award, held in (("longest road", view.me.longest_road), ("largest army", view.me.largest_army))
        if held
    )

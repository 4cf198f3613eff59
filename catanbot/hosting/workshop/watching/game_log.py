"""The text of a game's log and of its status line."""

import re
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from catanbot.hosting.workshop.watching.timeline import TimelineEntry
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot_runtime.formats.record import EARLY_ENDINGS
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.turn_state import Phase

_MINOR_MOVES = moves.Offer | moves.Accept | moves.Decline | moves.Cancel | moves.EndTurn
_TASKS: Mapping[Phase, str] = {
    "settle": "place a settlement",
    "road": "place a road",
    "turn": "build or trade",
    "build": "build between turns",
    "discard": "discard",
    "robber": "move the robber",
    "answer": "answer the offer",
    "confirm": "close the trade",
}


class LogLine(Struct):
    ply: int
    seat: int
    turn: str
    text: str
    effects: list[str]
    move: Option
    minor: bool
    explainable: bool  # the seat had several options, and the viewer may see its cards


def log(session: ViewerSession, since: int) -> list[LogLine]:
    return [_line(event, session.timeline.entries[event.ply], session) for event in session.events(since)]


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Opening"


def status_text(view: View, session: ViewerSession) -> str:
    if view.winner is not None and session.has_forfeited(view.winner, view.ply):
        return f"House won in place of {session.name_of(view.winner)}."
    if view.over:
        return "The game ran out of turns." if view.winner is None else f"{session.subject(view.winner)} won!"
    if (result := session.early_end(view.ply)) and result.reason:
        winner = "Nobody" if result.winner is None else session.subject(result.winner)
        return f"{winner} won: {EARLY_ENDINGS[result.reason]}."
    if not session.live and view.ply == session.timeline.head.ply:
        return "The game was left unfinished here."
    if view.to_act == session.viewer:
        return "Your move."
    task = "roll" if view.turn_state.phase == "turn" and not view.rolled else _TASKS[view.turn_state.phase]
    return f"{session.subject(view.to_act)} to {task}."


def context(view: View, session: ViewerSession) -> str | None:
    """Describes the offer or the discard that a decision is about, since the board does not show it."""
    if view.offer is not None:
        return f"{session.subject(view.current)} offered {view.offer.give} for {view.offer.get}."
    if owed := view.discards_left[view.seat]:
        return f"{session.subject(view.seat)} had {owed} more to discard."
    return None


def with_names(text: str, name_of: Callable[[int], str]) -> str:
    """Replaces each "seat N" in the engine's text for a move with the player's name."""
    return re.sub(r"\bseat (\d)\b", lambda seat: name_of(int(seat[1])), text)


def sentence(text: str, name_of: Callable[[int], str]) -> str:
    return with_names(text[0].upper() + text[1:], name_of)


def _line(event: Event, entry: TimelineEntry, session: ViewerSession) -> LogLine:
    """Reads the outcome from `event`, which hides what the viewer may not see, and never from `entry`."""
    return LogLine(
        ply=event.ply,
        seat=event.seat,
        turn=turn_name(entry.turn),
        text=f"{session.subject(event.seat)} {with_names(_action_text(event, entry), session.name_of)}.",
        effects=list(_effects(entry, session)),
        move=event.move,
        minor=isinstance(event.move, _MINOR_MOVES),
        explainable=session.sees_cards_of(event.seat) and entry.had_choice,
    )


def _action_text(event: Event, entry: TimelineEntry) -> str:
    card = event.outcome.replace("_", " ") if isinstance(event.outcome, str) else None
    match event.move:
        case moves.Roll():
            assert isinstance(event.outcome, tuple)
            return f"rolled {sum(event.outcome)}"
        case moves.Settlement() | moves.City() | moves.Road():
            return f"built a {entry.text}"
        case moves.BuyCard():
            return "bought a development card" + (f": {card}" if card else "")
        case moves.Robber():
            return f"moved the {entry.text}" + (f" of 1 {card}" if card else "")
        case moves.Knight() | moves.RoadBuilding() | moves.YearOfPlenty() | moves.Monopoly():
            return f"played {entry.text.removeprefix('play ')}"
        case moves.BankTrade(give, get):
            return f"traded {give} for {get} with the bank"
        case moves.Offer(give, get):
            return f"offered {give} for {get}"
        case moves.Confirm(partner):
            assert entry.offer is not None
            return f"traded {entry.offer.give} for {entry.offer.get} with seat {partner}"
        case moves.Discard(resource):
            return f"discarded 1 {resource}"
        case moves.Accept():
            return "accepted"
        case moves.Decline():
            return "declined"
        case moves.Cancel():
            return "withdrew the offer"
        case moves.EndTurn():
            return "ended the turn" if entry.kind == "turn" else "finished building"


def _effects(entry: TimelineEntry, session: ViewerSession) -> Iterator[str]:
    for seat, cards in enumerate(entry.gains):
        if cards:
            yield f"{session.subject(seat)} got {cards}."
    for seat, cards in enumerate(entry.losses):
        if cards:
            yield f"{session.subject(seat)} lost {cards}."
    for award, holder in entry.awards.items():
        yield f"Nobody has the {award} now." if holder is None else f"{session.subject(holder)} took the {award}."

"""The log, and the state of play, in plain words."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from catanbot.hosting.workshop.watching.timeline import TimelineEntry
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.turn_state import Phase

_SMALL_TALK = moves.Offer | moves.Accept | moves.Decline | moves.Cancel | moves.EndTurn
_AWAITED: Mapping[Phase, str] = {
    "settle": "place a settlement",
    "road": "place a road",
    "turn": "build or trade",
    "build": "build between turns",
    "discard": "discard",
    "robber": "move the robber",
    "answer": "answer the offer",
    "confirm": "close the trade",
}


class Line(Struct):
    ply: int
    seat: int
    turn: str
    text: str
    effects: list[str]
    move: Option
    minor: bool
    explicable: bool  # it was a real choice, by a seat whose cards the viewer may see


def log(session: ViewerSession, since: int) -> list[Line]:
    return [_line(event, session.timeline.moments[event.ply], session) for event in session.events(since)]


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Opening"


def standing(view: View, session: ViewerSession) -> str:
    if view.over:
        return "The game ran out of turns." if view.winner is None else f"{session.subject(view.winner)} won!"
    if not session.live and view.ply == session.timeline.head.ply:
        return "The game was left unfinished here."
    if view.to_act == session.viewer:
        return "Your move."
    task = "roll" if view.turn_state.phase == "turn" and not view.rolled else _AWAITED[view.turn_state.phase]
    return f"{session.subject(view.to_act)} to {task}."


def circumstances(view: View, session: ViewerSession) -> str | None:
    """What a decision is about, where the board does not show it."""
    if view.offer is not None:
        return f"{session.subject(view.current)} offered {view.offer.give} for {view.offer.get}."
    if owed := view.discards_left[view.seat]:
        return f"{session.subject(view.seat)} had {owed} more to discard."
    return None


def with_names(words: str, session: ViewerSession) -> str:
    """The engine's words for a move, with a name in place of each seat's number."""
    return re.sub(r"\bseat (\d)\b", lambda seat: session.name_of(int(seat[1])), words)


def _line(event: Event, moment: TimelineEntry, session: ViewerSession) -> Line:
    """An outcome is taken from `event`, which is the move as the viewer saw it, and never from `moment`."""
    return Line(
        ply=event.ply,
        seat=event.seat,
        turn=turn_name(moment.turn),
        text=f"{session.subject(event.seat)} {with_names(_deed(event, moment), session)}.",
        effects=list(_effects(moment, session)),
        move=event.move,
        minor=isinstance(event.move, _SMALL_TALK),
        explicable=session.sees_cards_of(event.seat) and moment.had_choice,
    )


def _deed(event: Event, moment: TimelineEntry) -> str:
    card = event.outcome.replace("_", " ") if isinstance(event.outcome, str) else None
    match event.move:
        case moves.Roll():
            assert isinstance(event.outcome, tuple)
            return f"rolled {sum(event.outcome)}"
        case moves.Settlement() | moves.City() | moves.Road():
            return f"built a {moment.words}"
        case moves.BuyCard():
            return "bought a development card" + (f": {card}" if card else "")
        case moves.Robber():
            return f"moved the {moment.words}" + (f" of 1 {card}" if card else "")
        case moves.Knight() | moves.RoadBuilding() | moves.YearOfPlenty() | moves.Monopoly():
            return f"played {moment.words.removeprefix('play ')}"
        case moves.BankTrade(give, get):
            return f"traded {give} for {get} with the bank"
        case moves.Offer(give, get):
            return f"offered {give} for {get}"
        case moves.Confirm(partner):
            assert moment.offer is not None
            return f"traded {moment.offer.give} for {moment.offer.get} with seat {partner}"
        case moves.Discard(resource):
            return f"discarded 1 {resource}"
        case moves.Accept():
            return "accepted"
        case moves.Decline():
            return "declined"
        case moves.Cancel():
            return "withdrew the offer"
        case moves.EndTurn():
            return "ended the turn" if moment.kind == "turn" else "finished building"


def _effects(moment: TimelineEntry, session: ViewerSession) -> Iterator[str]:
    for seat, cards in enumerate(moment.gains):
        if cards:
            yield f"{session.subject(seat)} got {cards}."
    for award, holder in moment.awards.items():
        yield f"Nobody has the {award} now." if holder is None else f"{session.subject(holder)} took the {award}."

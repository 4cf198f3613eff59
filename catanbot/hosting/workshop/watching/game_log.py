"""The log, and the state of play, in plain words."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from catanbot.hosting.workshop.watching.timeline import Moment
from catanbot.hosting.workshop.watching.viewer import Sitting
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


def log(sitting: Sitting, since: int) -> list[Line]:
    return [_line(event, sitting.reel.moments[event.ply], sitting) for event in sitting.events(since)]


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Opening"


def standing(view: View, sitting: Sitting) -> str:
    if view.over:
        return "The game ran out of turns." if view.winner is None else f"{sitting.subject(view.winner)} won!"
    if not sitting.live and view.ply == sitting.reel.head.ply:
        return "The game was left unfinished here."
    if view.to_act == sitting.viewer:
        return "Your move."
    task = "roll" if view.turn_state.phase == "turn" and not view.rolled else _AWAITED[view.turn_state.phase]
    return f"{sitting.subject(view.to_act)} to {task}."


def circumstances(view: View, sitting: Sitting) -> str | None:
    """What a decision is about, where the board does not show it."""
    if view.offer is not None:
        return f"{sitting.subject(view.current)} offered {view.offer.give} for {view.offer.get}."
    if owed := view.discards_left[view.seat]:
        return f"{sitting.subject(view.seat)} had {owed} more to discard."
    return None


def with_names(words: str, sitting: Sitting) -> str:
    """The engine's words for a move, with a name in place of each seat's number."""
    return re.sub(r"\bseat (\d)\b", lambda seat: sitting.name_of(int(seat[1])), words)


def _line(event: Event, moment: Moment, sitting: Sitting) -> Line:
    """An outcome is taken from `event`, which is the move as the viewer saw it, and never from `moment`."""
    return Line(
        ply=event.ply,
        seat=event.seat,
        turn=turn_name(moment.turn),
        text=f"{sitting.subject(event.seat)} {with_names(_deed(event, moment), sitting)}.",
        effects=list(_effects(moment, sitting)),
        move=event.move,
        minor=isinstance(event.move, _SMALL_TALK),
        explicable=sitting.sees_cards_of(event.seat) and moment.had_choice,
    )


def _deed(event: Event, moment: Moment) -> str:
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


def _effects(moment: Moment, sitting: Sitting) -> Iterator[str]:
    for seat, cards in enumerate(moment.gains):
        if cards:
            yield f"{sitting.subject(seat)} got {cards}."
    for award, holder in moment.awards.items():
        yield f"Nobody has the {award} now." if holder is None else f"{sitting.subject(holder)} took the {award}."

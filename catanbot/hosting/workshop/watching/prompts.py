"""A person's decision as a page puts it: a prompt, and the legal options gathered under buttons."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from catanbot.explain.move_text import words_for
from catanbot.hosting.workshop.watching.game_log import with_names
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import Cards
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.turn_state import Decision

# A button plays its option at once, a menu lists its options, and a bargain is an offer that the person makes up.
Shape = Literal["main", "button", "menu", "bargain"]

_GATHERED: Mapping[type[Option], tuple[Shape, str]] = {
    moves.BankTrade: ("menu", "Trade with the bank"),
    moves.Offer: ("bargain", "Offer a trade"),
    moves.YearOfPlenty: ("menu", "Play year of plenty"),
    moves.Monopoly: ("menu", "Play monopoly"),
}
_PLACED = moves.Settlement | moves.City | moves.Road | moves.Robber
_MAIN = moves.Roll | moves.EndTurn | moves.Accept | moves.Confirm


class Button(Struct):
    words: str
    give: Cards | None = None  # the cards to picture on its button
    get: Cards | None = None
    seat: int | None = None  # whom it robs or trades with


class Control(Struct):
    shape: Shape
    label: str
    choices: list[int]


class Prompt(Struct):
    kind: str
    prompt: str
    choices: list[Button]  # by the index that an intent gives
    controls: list[Control]  # for the choices that have no place on the board
    automatic: bool  # the page may answer by itself


def pose(view: View, decision: Decision, session: ViewerSession) -> Prompt:
    choices = [_choice(option, view, session) for option in decision.options]
    controls: dict[str, Control] = {}
    for index, option in enumerate(decision.options):
        if not isinstance(option, _PLACED):
            alone: tuple[Shape, str] = "main" if isinstance(option, _MAIN) else "button", choices[index].words
            shape, label = _GATHERED.get(type(option), alone)
            controls.setdefault(label, Control(shape, label, [])).choices.append(index)
    # Beside other people, an instant answer would tell them that the seat lacks the cards.
    automatic = session.people == 1 and decision.kind in ("answer", "confirm", "build") and len(choices) == 1
    in_order = sorted(controls.values(), key=lambda control: control.shape != "main")
    return Prompt(decision.kind, _prompt(view, decision, session), choices, in_order, automatic)


def sentence(words: str, session: ViewerSession) -> str:
    return with_names(words[0].upper() + words[1:], session)


def _choice(option: Option, view: View, session: ViewerSession) -> Button:
    words = sentence(words_for(option, view.position), session)
    match option:
        case moves.BankTrade(give, get) | moves.Offer(give, get):
            return Button(words, give, get)
        case moves.YearOfPlenty(get):
            return Button(words, get=get)
        case moves.Monopoly(resource):
            return Button(words, get=Cards.of({resource: 1}))
        case moves.Discard(resource):
            return Button(words, give=Cards.of({resource: 1}))
        case moves.Robber(_, seat) | moves.Confirm(seat):
            return Button(words, seat=seat)
        case moves.Roll():
            return Button("Roll the dice")
    return Button(words)


def _prompt(view: View, decision: Decision, session: ViewerSession) -> str:
    on_board = " Pick a marked place on the board to build." * any(isinstance(o, _PLACED) for o in decision.options)
    match decision.kind:
        case "settle":
            return "Place a settlement: pick a marked corner."
        case "road":
            return "Place a road: pick a marked edge."
        case "turn":
            return f"Your turn.{on_board}"
        case "build":
            return f"You may build between turns.{on_board}"
        case "discard":
            return f"A 7 was rolled, and you hold too many cards. Discard {view.discards_left[view.seat]} more."
        case "robber":
            return "Move the robber: pick a marked hex."
        case "answer":
            assert view.offer is not None
            lacking = " You do not have that." * (len(decision.options) == 1)
            return f"{session.subject(view.current)} offers you {view.offer.give} for your {view.offer.get}.{lacking}"
        case "confirm":
            return "Your offer was accepted." if view.accepted else "Nobody accepted your offer."

"""Turns a person's decision into a prompt, and groups its legal options into buttons and menus."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from catanbot.explain.move_text import words_among
from catanbot.hosting.workshop.watching.game_log import sentence
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import Cards
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.packing import count_of
from catanbot_runtime.model.ruleset import FRIENDLY_ROBBER_POINTS
from catanbot_runtime.model.supply import SUPPLIES
from catanbot_runtime.model.turn_state import Decision
from catanbot_runtime.wording import counted

# "main" and "button" play their option at once, "menu" lists its options, and "trade" opens the offer dialog.
Widget = Literal["main", "button", "menu", "trade"]

_GROUPED: Mapping[type[Option], tuple[Widget, str]] = {
    moves.BankTrade: ("menu", "Trade with the bank"),
    moves.Offer: ("trade", "Offer a trade"),
    moves.YearOfPlenty: ("menu", "Play year of plenty"),
    moves.Monopoly: ("menu", "Play monopoly"),
}
_ON_BOARD = moves.Settlement | moves.City | moves.Road | moves.Robber
_MAIN = moves.Roll | moves.EndTurn | moves.Accept | moves.Confirm


class Button(Struct):
    text: str
    give: Cards | None = None  # the cards to draw on the button
    get: Cards | None = None
    seat: int | None = None  # the seat that the option robs or trades with


class Control(Struct):
    widget: Widget
    label: str
    choices: list[int]


class Prompt(Struct):
    prompt: str
    choices: list[Button]  # one for each legal option, in order
    controls: list[Control]  # for the options that have no marker on the board
    automatic: bool  # the page may send the only option without asking
    most_to_ask: int  # of one resource, in an offer


def build_prompt(view: View, decision: Decision, session: ViewerSession) -> Prompt:
    choices = [_button(option, view, decision, session) for option in decision.options]
    controls: dict[str, Control] = {}
    for index, option in enumerate(decision.options):
        if not isinstance(option, _ON_BOARD):
            alone: tuple[Widget, str] = "main" if isinstance(option, _MAIN) else "button", choices[index].text
            widget, label = _GROUPED.get(type(option), alone)
            controls.setdefault(label, Control(widget, label, [])).choices.append(index)
    # With other people at the table, an instant answer would tell them that the seat lacks the cards.
    automatic = session.people == 1 and decision.kind in ("answer", "confirm", "build") and len(choices) == 1
    in_order = sorted(controls.values(), key=lambda control: control.widget != "main")
    most = count_of(SUPPLIES[view.position.board_state.board.layout].bank, 0)
    return Prompt(_prompt(view, decision, session), choices, in_order, automatic, most)


def _button(option: Option, view: View, decision: Decision, session: ViewerSession) -> Button:
    text = sentence(words_among(option, decision.options, view.position), session.name_of)
    match option:
        case moves.BankTrade(give, get) | moves.Offer(give, get):
            return Button(text, give, get)
        case moves.YearOfPlenty(get):
            return Button(text, get=get)
        case moves.Monopoly(resource):
            return Button(text, get=Cards.of({resource: 1}))
        case moves.Discard(resource):
            return Button(text, give=Cards.of({resource: 1}))
        case moves.Robber(_, seat) | moves.Confirm(seat):
            return Button(text, seat=seat)
        case moves.Roll():
            return Button("Roll the dice")
        case moves.EndTurn() if decision.kind == "build":
            return Button("Finish building")
    return Button(text)


def _prompt(view: View, decision: Decision, session: ViewerSession) -> str:
    on_board = " Pick a marked place on the board to build." * any(isinstance(o, _ON_BOARD) for o in decision.options)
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
            limit, owed = counted(view.discard_limit, "card"), view.discards_left[view.seat]
            return f"A 7 was rolled while you held more than {limit}. Discard {owed} more."
        case "robber":
            spared = f" Where it can, it spares rivals with {FRIENDLY_ROBBER_POINTS} points or fewer."
            return f"Move the robber: pick a marked hex.{spared * view.friendly_robber}"
        case "answer":
            assert view.offer is not None
            lacking = " You do not have that." * (len(decision.options) == 1)
            return f"{session.subject(view.current)} offers you {view.offer.give} for your {view.offer.get}.{lacking}"
        case "confirm":
            return "Your offer was accepted." if view.accepted else "Nobody accepted your offer."

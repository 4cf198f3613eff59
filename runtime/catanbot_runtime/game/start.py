"""The position that a series of games starts from, checked against the rules that the caller asks for."""

from typing import Any

from msgspec.structs import asdict, replace

from catanbot_runtime.errors import FormatError
from catanbot_runtime.formats.board_line import write_board_line
from catanbot_runtime.formats.codec import encode
from catanbot_runtime.formats.view import view_form
from catanbot_runtime.game.rule_options import RuleOptions, preset_of, ruleset_for
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.model.turn_state import status_text


def checked_start(view: View, seats: int | None, options: RuleOptions) -> View:
    """The view under the rules that `options` change. Raises `ValueError` if they contradict it, or its game is over.

    It has no decision, so that a game dealt from it poses every legal option, whichever ones the view listed.
    """
    if view.over:
        raise ValueError(f"the game is over at ply {view.ply} ({status_text(view.turn_state)}); start from earlier")
    rules = asdict(_rules_at(view, seats, options))
    del rules["seats"], rules["board"]
    form = replace(view_form(view), decision=None, **rules)
    try:
        return View.from_json(encode(form if form.balanced_dice else replace(form, dice_drawn=())))
    except FormatError as error:
        raise ValueError(f"the position cannot arise under these rules: {error}") from None


def _rules_at(view: View, seats: int | None, options: RuleOptions) -> Ruleset:
    """A preset replaces the position's own rules, and each other option replaces one."""
    own, preset = view.position.rules, options.get("rules", "standard")
    if seats not in (None, own.seats):
        raise ValueError(f"the position has {own.seats} seats, not {seats!r}; leave the seats out")
    if seats is None and preset != "standard" and (wanted := preset_of(options).seats) != own.seats:
        advice = f"to play by its other rules, also set the seats to {own.seats}"
        raise ValueError(f"{preset} is for {wanted} seats, and the position has {own.seats}; {advice}")
    kept: Any = {} if "rules" in options else asdict(own)
    rules = ruleset_for(own.seats, kept | options)
    if rules.board not in (None, write_board_line(view.position.board_state.board)):
        raise ValueError("the position is on another board than the one given; leave the board out")
    return rules

"""Lets a host pass a dict, and list options in its own order, to players that expect a view in the game's order."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import TypeVar, cast

from msgspec.structs import replace

from catanbot.players.protocol import Answer
from catanbot_runtime.arguments import as_int
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.turn_state import Decision

P = TypeVar("P")
A = TypeVar("A", bound=Answer)

ViewOrDict = View | Mapping[str, object]


def in_game_order(choose: Callable[[P, View], A]) -> Callable[[P, ViewOrDict], A]:
    """Decorates a player's `choose`, so that it always gets a `View` whose options are in the game's order.

    The caller may then pass a dict, and list the options in any order. It gets back an index into its own list.
    """

    @wraps(choose)
    def choose_for_host(self: P, view: ViewOrDict) -> A:
        if not isinstance(view, View):
            view = View.from_json(view)
        if view.decision is None or view.decision.sorted_options is None:
            return choose(self, view)
        ordered = sorted_view(view)
        answer = choose(self, ordered)
        index = as_int(answer)
        if index is None or not 0 <= index < len(view.decision.options):
            return answer  # an offer needs no mapping, and a bad answer is for the game to refuse
        return cast(A, same_option(index, ordered, view))

    return choose_for_host


def as_view(view: ViewOrDict) -> View:
    return view if isinstance(view, View) else View.from_json(view)


def sorted_view(view: View) -> View:
    """The view with its options in the game's order."""
    decision = view.decision
    if decision is None or decision.sorted_options is None:
        return view
    return replace(view, decision=Decision(decision.kind, decision.sorted_options))


def searchable_view(view: View) -> View:
    """A search weighs trades against not trading, so where a host lists only trades, this adds that option."""
    view = sorted_view(view)
    assert view.decision is not None
    kind, options = view.decision.kind, view.decision.options
    if type(options[0]) is moves.Offer:
        return replace(view, decision=Decision(kind, (moves.EndTurn(), *options)))
    if type(options[-1]) is moves.Confirm:
        return replace(view, decision=Decision(kind, (*options, moves.Cancel())))
    return view


def same_option(index: int, source: View, target: View) -> int:
    """The index in `target` of an option of `source`."""
    assert source.decision is not None
    assert target.decision is not None
    return index if source is target else target.decision.options.index(source.decision.options[index])

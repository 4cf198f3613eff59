"""A play-out: one move in a dealt world, and then a formula in every seat. Each seat decides from its own view."""

from typing import Annotated

from catanbot_runtime.native.memory import Array, Ref, Struct, Word, call, has, uninitialised
from catanbot_runtime.native.model import BySeat
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.apply import apply
from catanbot_runtime.native.rules.movegen import list_options
from catanbot_runtime.native.rules.sha256 import Hash
from catanbot_runtime.native.rules.state import OVER, State, View, show_ledger, show_position
from catanbot_runtime.native.search import root
from catanbot_runtime.native.search.root import Search

_LONGEST_LINE = 32
_DEPENDS_ON_THE_WORLD = sum(1 << kind for kind in (moves.ROLL, moves.BUY_CARD, moves.MONOPOLY, moves.ROBBER))


class Line(Struct):
    """A move, and the moves that follow it in every world. They are searched once, and then replayed."""

    is_binding: bool  # it starts with an offer, which its seat must close with a seat that accepts
    count: int
    moves: Annotated[Array[Word], _LONGEST_LINE]


class Playout(Struct):
    world: State
    first_depth: int  # of the opening, and of the first mover's moves in this turn
    later_depth: int  # of all other moves
    makes_offers: bool  # after this turn
    extends_lines: bool
    searches: BySeat[Ref[Search]]
    random_bits: BySeat[Hash]
    state: State
    view: View
    scores: BySeat[float]


def play_out(playout: Playout, line: Line, last_turn: int) -> None:
    """Plays from `world` to the end of `last_turn`, and scores every seat."""
    playout.state = playout.world
    state = playout.state
    _finish_turn(playout, line)
    while state.turn_state.phase != OVER and state.counters.turn <= last_turn:
        apply(state, _policy_move(playout, playout.later_depth, playout.makes_offers, False))
    for seat in range(state.rules.seats):
        playout.scores[seat] = own_score(playout.searches[seat], state, seat)


def own_score(search: Search, state: State, seat: int) -> float:
    """By the search's formula, from the seat's own view."""
    view, evaluator = uninitialised(View), search.expectimax.evaluator
    show_position(state, seat, view)
    show_ledger(state, seat, view.position.ledger)
    return call(evaluator.formula.score, view.position, seat, evaluator.frame)


def _finish_turn(playout: Playout, line: Line) -> None:
    """Plays the line, and extends it until chance or a rival has had a say. Rivals open alike in every world."""
    state, seat, turn = playout.state, playout.state.turn_state.to_act, playout.state.counters.turn
    for place in range(line.count):
        apply(state, line.moves[place])
    is_known = playout.extends_lines and line.count > 0
    while state.turn_state.phase != OVER and state.counters.turn == turn:
        is_own = state.turn_state.to_act == seat or not turn
        move = _policy_move(playout, playout.first_depth if is_own else playout.later_depth, False, line.is_binding)
        is_known = is_known and is_own and not has(_DEPENDS_ON_THE_WORLD, moves.kind_of(line.moves[line.count - 1]))
        if is_known and line.count < _LONGEST_LINE:
            line.moves[line.count] = move
            line.count += 1
        apply(state, move)


def _policy_move(playout: Playout, depth: int, makes_offers: bool, must_confirm: bool) -> int:
    """Where `house` would step in, it takes the first option."""
    state, view, options = playout.state, playout.view, playout.view.options
    seat = state.turn_state.to_act
    show_position(state, seat, view)
    list_options(view)
    if not makes_offers:
        options.count = root.count_before_offers(options)
    if must_confirm and options.moves[options.count - 1] == moves.CANCEL:
        options.count -= 1
    if options.count == 1:
        return options.moves[0]
    show_ledger(state, seat, view.ledger)
    playout.searches[seat].depth = depth
    choice = root.choose(playout.searches[seat], view, playout.random_bits[seat])
    return options.moves[choice.index if choice.fallback < root.HOUSE else 0]

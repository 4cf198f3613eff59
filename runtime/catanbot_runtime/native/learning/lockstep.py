"""Many play-outs in step, so that a learned evaluator answers all their questions in one call.

Each seat decides from its own view: by the evaluator's priors if it has them, and else by the value of each option.
"""

from typing import Annotated

from catanbot_runtime.formats.actions import ACTIONS
from catanbot_runtime.native.learning.encoding import MOST_ROWS, Masks, Observations, action_id, observe
from catanbot_runtime.native.memory import Array, Ref, Struct, copy, uninitialised
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.apply import apply
from catanbot_runtime.native.rules.movegen import list_options
from catanbot_runtime.native.rules.state import MOST_OPTIONS, OVER, Chance, State, View, show_position
from catanbot_runtime.native.search.root import count_before_offers

ROWS = 4 * MOST_OPTIONS  # of one call
MOVING, ASKED_FOR_MOVE, ASKED_FOR_VALUE, DONE = range(4)

Values = Annotated[Array[float], ROWS]
Priors = Annotated[Array[Annotated[Array[float], len(ACTIONS)]], ROWS]


class Playout(Struct):
    stage: int
    first_row: int  # of its question
    is_binding: bool  # it starts with an offer, which its seat must close with a seat that accepts
    value: float  # to the searching seat, where it stopped before the end of the game
    state: State
    view: View


class Lockstep(Struct):
    seat: int  # that searches
    last_turn: int
    has_priors: bool
    trial_chance: Chance  # for trying an option, so that a seat does not foresee its draw
    count: int
    playouts: Ref[Annotated[Array[Playout], MOST_ROWS]]
    wins: Annotated[Array[bool], ROWS]  # whether the option of a row wins at once


def begin(playout: Playout, world: State, move: int) -> None:
    playout.stage, playout.state, playout.is_binding = MOVING, world, moves.kind_of(move) == moves.OFFER
    apply(playout.state, move)


def ask(lockstep: Lockstep, observations: Observations, masks: Masks) -> int:
    """Encodes as many play-outs' questions as fit, and returns their rows. With none, all are done."""
    rows = 0
    for index in range(lockstep.count):
        playout = lockstep.playouts[index]
        if playout.stage == DONE or rows > ROWS - MOST_OPTIONS:
            continue
        playout.stage, playout.first_row = _play_forced_moves(playout, lockstep.last_turn), rows
        state, view = playout.state, uninitialised(View)
        if playout.stage == ASKED_FOR_VALUE:
            observe(state, lockstep.seat, view, observations[rows], masks[rows])
            rows += 1
        elif playout.stage == ASKED_FOR_MOVE and lockstep.has_priors:
            observe(state, state.turn_state.to_act, view, observations[rows], masks[rows])
            rows += 1
        elif playout.stage == ASKED_FOR_MOVE:
            for option in range(playout.view.options.count):
                trial = copy(state)
                trial.chance = lockstep.trial_chance
                _try(trial, playout.view.options.moves[option])
                observe(trial, state.turn_state.to_act, view, observations[rows], masks[rows])
                lockstep.wins[rows] = trial.turn_state.winner == state.turn_state.to_act
                rows += 1
    return rows


def answer(lockstep: Lockstep, values: Values, priors: Priors) -> None:
    for index in range(lockstep.count):
        playout = lockstep.playouts[index]
        if playout.stage == ASKED_FOR_VALUE:
            playout.stage, playout.value = DONE, values[playout.first_row]
        elif playout.stage == ASKED_FOR_MOVE:
            playout.stage = MOVING
            apply(playout.state, _best_move(lockstep, playout, values, priors))


def _play_forced_moves(playout: Playout, last_turn: int) -> int:
    """Returns the stage that they lead to. No seat makes an offer, as in a formula's play-outs."""
    state, view, options = playout.state, playout.view, playout.view.options
    while state.turn_state.phase != OVER:
        if state.counters.turn > last_turn:
            return ASKED_FOR_VALUE
        show_position(state, state.turn_state.to_act, view)
        list_options(view)
        options.count = count_before_offers(options)
        if playout.is_binding and options.moves[options.count - 1] == moves.CANCEL:
            options.count -= 1
        if options.count > 1:
            return ASKED_FOR_MOVE
        apply(state, options.moves[0])
    return DONE


def _try(state: State, move: int) -> None:
    """An answer changes nothing yet. So it is tried as if the offerer then closed the trade, or cancelled it."""
    if move in (moves.ACCEPT, moves.DECLINE):
        move = moves.make(moves.CONFIRM, state.turn_state.to_act) if move == moves.ACCEPT else moves.CANCEL
        state.turn_state.to_act = state.counters.current
    apply(state, move)


def _best_move(lockstep: Lockstep, playout: Playout, values: Values, priors: Priors) -> int:
    """The first of equals."""
    options, row, best, highest = playout.view.options, playout.first_row, 0, 0.0
    for index in range(options.count):
        if lockstep.has_priors:
            rank = priors[row][action_id(options.moves[index], playout.view.position)]
        else:
            rank = values[row + index] + lockstep.wins[row + index]
        if not index or rank > highest:
            best, highest = index, rank
    return options.moves[best]

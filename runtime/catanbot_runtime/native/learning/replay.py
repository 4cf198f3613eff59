"""Encodes the decisions of a stored game."""

from catanbot_runtime.native.learning.encoding import Integers, Masks, Observations, action_id, observe
from catanbot_runtime.native.memory import Ref, Struct, has
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.apply import apply
from catanbot_runtime.native.rules.movegen import list_options
from catanbot_runtime.native.rules.state import State, View, show_position

NO_ACTION = -1


class Replay(Struct):
    state: State
    view: View
    every: int  # it keeps the plies that leave `remainder` when they are divided by this
    remainder: int
    kinds: int  # the set of those that it keeps the moves of
    all_seats: bool  # a ply has a row for each seat, and not only for the one that decides
    rows: int  # that have been written to the next five
    plies: Ref[Integers]
    seats: Ref[Integers]
    actions: Ref[Integers]
    observations: Ref[Observations]
    masks: Ref[Masks]


def replay_answers(replay: Replay, answers: Integers, count: int) -> int:
    """Returns how many it played, which is fewer if one is no option's index."""
    state, view = replay.state, replay.view
    for place in range(count):
        show_position(state, state.turn_state.to_act, view)
        if not 0 <= answers[place] < list_options(view):
            return place
        move = view.options.moves[answers[place]]
        write_rows(replay, moves.kind_of(move), action_id(move, view.position))
        apply(state, move)
    return count


def write_rows(replay: Replay, kind: int, action: int) -> None:
    state = replay.state
    if state.ply % replay.every != replay.remainder or not has(replay.kinds, kind):
        return
    for seat in range(state.rules.seats):
        decides, row = seat == state.turn_state.to_act, replay.rows
        if decides or replay.all_seats:
            observe(state, seat, replay.view, replay.observations[row], replay.masks[row])
            replay.plies[row], replay.seats[row] = state.ply, seat
            replay.actions[row] = action if decides else NO_ACTION
            replay.rows += 1

"""Finds the moves that win at once, whatever the dice and the hidden cards."""

from catanbot_runtime.model.board_state import AWARD_POINTS
from catanbot_runtime.native.memory import has, uninitialised
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.state import ROAD, TURN, Options, View
from catanbot_runtime.native.search.tree import (
    FREE_ROAD,
    Node,
    Outcomes,
    Tree,
    has_winning_points,
    list_moves,
    list_successors,
    own_points,
)

NEVER = 100  # more decisions than any win takes
_SCORING = sum(
    1 << kind for kind in (moves.CITY, moves.SETTLEMENT, moves.ROAD, moves.BUY_CARD, moves.KNIGHT, moves.ROAD_BUILDING)
)


def may_win(view: View) -> bool:
    position, phase = view.position, view.turn_state.phase
    is_near = position.rules.target - own_points(position) <= 1 + AWARD_POINTS
    return is_near and phase in (TURN, ROAD) and position.counters.turn > 0


def win_in(tree: Tree, node: Node, move: int) -> int:
    """How many decisions it takes to win by this move and its free roads, or `NEVER`."""
    if not has(_SCORING, moves.kind_of(move)):
        return NEVER
    outcomes, winning = uninitialised(Outcomes), 0
    list_successors(tree, node, move, outcomes)
    for place in range(outcomes.count):
        winning += has_winning_points(outcomes.nodes[place].position)
    if winning == outcomes.count:
        return 1
    after, options, shortest = outcomes.nodes[0], uninitialised(Options), NEVER
    if after.stage == FREE_ROAD:
        list_moves(after, options)
        for place in range(options.count):
            shortest = min(shortest, 1 + win_in(tree, after, options.moves[place]))
    return shortest

"""Finds the moves that are certain to win this turn. It needs no formula, so it costs no steps."""

from catanbot_runtime.model import moves
from catanbot_runtime.model.board_state import AWARD_POINTS
from catanbot_runtime.model.cards import VICTORY_POINT
from catanbot_runtime.model.packing import count_of
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.search.tree import SUCCESSORS, Belief, Node, moves_at, root_belief, root_node

_SCORING = (moves.City, moves.Settlement, moves.Road, moves.BuyCard, moves.Knight, moves.RoadBuilding)
_PREPARING = (moves.BankTrade, moves.YearOfPlenty, moves.Monopoly)


def winning_options(view: ViewData, most_moves: int = 1) -> list[int]:
    """The options that begin the shortest lines which win whatever the dice and the hidden cards.

    A line has at most `most_moves` moves. Road building and its roads count as one.
    """
    position = view.position
    needed = position.rules.target - position.board_state.points[position.seat] - count_of(position.dev, VICTORY_POINT)
    # A move builds one point at most. Add the longest road, and one more if a knight has a move to win the army.
    if needed > most_moves + AWARD_POINTS + (most_moves > 1) or view.decision is None:
        return []
    if view.decision.kind not in ("turn", "road") or position.counters.turn == 0:
        return []
    node, options = root_node(view), view.decision.options
    # The random bits say only who loses what to a monopoly. The haul itself follows from the bank.
    belief = root_belief(view, 0)
    for left in range(most_moves):
        lengths = {index: length for index, move in enumerate(options) if (length := _win_in(node, move, left, belief))}
        if lengths:
            return [index for index, length in lengths.items() if length == min(lengths.values())]
    return []


def _win_in(node: Node, move: moves.Option, moves_left: int, belief: Belief) -> int | None:
    """How many decisions it takes to win by `move` and up to `moves_left` more moves. None if that is not certain."""
    if not isinstance(move, _SCORING) and not (moves_left and isinstance(move, _PREPARING)):
        return None
    after = SUCCESSORS[type(move)](node, move, belief)
    if not isinstance(after, Node):
        return 1 if all(position.has_winning_points() for _, position in after.outcomes) else None
    if after.position.has_winning_points():
        return 1
    if after.stage != "free_road":
        if not moves_left:
            return None
        moves_left -= 1
    lengths = (_win_in(after, following, moves_left, belief) for following in moves_at(after))
    rest = min(filter(None, lengths), default=None)
    return rest and 1 + rest

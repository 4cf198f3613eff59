"""Expectimax over a seat's own moves: the maximum at each choice, and the mean at each chance node."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from catanbot_runtime.model.moves import Option
from catanbot_runtime.search.evaluator import Evaluator
from catanbot_runtime.search.tree import FORCED, SUCCESSORS, Belief, Node, moves_at

T = TypeVar("T")


def expected_value(value_of: Callable[[T], float], outcomes: Iterable[tuple[int, T]]) -> float:
    """The weighted mean. It sums differences from the first value, so equal values average to exactly that."""
    base, offset, total_weight = 0.0, 0.0, 0
    for weight, outcome in outcomes:
        if total_weight:
            offset += weight * (value_of(outcome) - base)
        else:
            base = value_of(outcome)
        total_weight += weight
    return base + offset / total_weight


class Expectimax:
    """`depth_left` is how many moves may follow the current one. A forced follow-up does not count as a move."""

    __slots__ = ("_belief", "_best", "_evaluator")

    def __init__(self, evaluator: Evaluator, belief: Belief) -> None:
        self._evaluator, self._belief = evaluator, belief
        self._best: dict[tuple[Node, int], tuple[float, Option | None]] = {}

    def move_value(self, node: Node, move: Option, depth_left: int) -> float:
        after = SUCCESSORS[type(move)](node, move, self._belief)
        if isinstance(after, Node):
            if depth_left or after.stage in FORCED:
                return self.best(after, depth_left)[0]
            return self._evaluator.margin(after.position)
        if depth_left:
            return expected_value(lambda outcome: self.best(outcome, depth_left)[0], after.nodes())
        return expected_value(self._evaluator.margin, after.outcomes)

    def best(self, node: Node, depth_left: int) -> tuple[float, Option | None]:
        """A node's value and its best move, the first of equals. The move is None at a leaf."""
        found = self._best.get((node, depth_left))
        if found is None:
            found = self._best[node, depth_left] = self._expand(node, depth_left)
        return found

    def _expand(self, node: Node, depth_left: int) -> tuple[float, Option | None]:
        moves = moves_at(node)
        if not moves:
            return self._evaluator.margin(node.position), None
        if node.stage == "robber" and depth_left:
            # The real robber decision will look one move ahead, so the line follows that choice.
            _, move = self.best(node, 0)
            assert move is not None
            return self.move_value(node, move, depth_left), move
        left = depth_left if node.stage in FORCED else depth_left - 1
        values = [self.move_value(node, move, left) for move in moves]
        best = max(values)
        return best, moves[values.index(best)]

"""Expectimax over a seat's own moves: the best at each choice, the mean at each chance."""

from catanbot_runtime.model.moves import Option
from catanbot_runtime.search.evaluator import Scorer
from catanbot_runtime.search.odds import mean_of
from catanbot_runtime.search.tree import FORCED, SUCCESSORS, Node, moves_at


class Search:
    """`further` is how many more moves a line may make after the one in hand and the choices that one forces."""

    __slots__ = ("_best", "_scorer", "_word")

    def __init__(self, scorer: Scorer, word: int) -> None:
        self._scorer, self._word = scorer, word
        self._best: dict[tuple[Node, int], tuple[float, Option | None]] = {}

    def move_value(self, node: Node, move: Option, further: int) -> float:
        after = SUCCESSORS[type(move)](node, move, self._word)
        if isinstance(after, Node):
            if further or after.stage in FORCED:
                return self.best(after, further)[0]
            return self._scorer.margin(after.position)
        if further:
            return mean_of(lambda outcome: self.best(outcome, further)[0], after.nodes())
        return mean_of(self._scorer.margin, after.chances)

    def best(self, node: Node, further: int) -> tuple[float, Option | None]:
        """A node's value, and the first move that reaches it; None where the line ends."""
        found = self._best.get((node, further))
        if found is None:
            found = self._best[node, further] = self._expand(node, further)
        return found

    def _expand(self, node: Node, further: int) -> tuple[float, Option | None]:
        moves = moves_at(node)
        if not moves:
            return self._scorer.margin(node.position), None
        if node.stage == "robber" and further:
            # The real robber decision will look one move ahead, so the line follows that choice.
            _, move = self.best(node, 0)
            assert move is not None
            return self.move_value(node, move, further), move
        left = further if node.stage in FORCED else further - 1
        values = [self.move_value(node, move, left) for move in moves]
        best = max(values)
        return best, moves[values.index(best)]

"""Expectimax over a seat's own moves: the maximum at each choice, and the mean at each chance node."""

from typing import Annotated

from catanbot_runtime.native.memory import Array, Struct, hash_of, new, same, uninitialised
from catanbot_runtime.native.rules.state import Options
from catanbot_runtime.native.search.evaluator import Evaluator, margin
from catanbot_runtime.native.search.tree import ROBBER, Node, Outcomes, Tree, is_forced, list_moves, list_successors

_KEPT_NODES = 4096


class Mean(Struct):
    """It sums differences from the first value, in the Python engine's order, so that it rounds alike."""

    base: float
    offset: float
    total_weight: int


class _Value(Struct):
    node: Node
    depth_left: int
    decision: int
    value: float


class Expectimax(Struct):
    values: Annotated[Array[_Value], _KEPT_NODES]  # a node that is dropped is searched again, and costs no steps
    tree: Tree
    evaluator: Evaluator


def include(mean: Mean, weight: int, value: float) -> None:
    if mean.total_weight:
        mean.offset += weight * (value - mean.base)
    else:
        mean.base = value
    mean.total_weight += weight


def value_of(mean: Mean) -> float:
    return mean.base + mean.offset / mean.total_weight


def move_value(search: Expectimax, node: Node, move: int, depth_left: int) -> float:
    outcomes, mean = uninitialised(Outcomes), new(Mean)
    list_successors(search.tree, node, move, outcomes)
    for place in range(outcomes.count):
        after = outcomes.nodes[place]
        value = (
            _best(search, after, depth_left)
            if depth_left or is_forced(after)
            else margin(search.evaluator, after.position)
        )
        include(mean, outcomes.weights[place], value)
    return value_of(mean)


def _best(search: Expectimax, node: Node, depth_left: int) -> float:
    options = uninitialised(Options)
    list_moves(node, options)
    if not options.count or search.evaluator.exhausted:
        return margin(search.evaluator, node.position)
    kept = search.values[hash_of(node.position) + depth_left & _KEPT_NODES - 1]
    if kept.decision != search.evaluator.decision or kept.depth_left != depth_left or not same(kept.node, node):
        value = _expand(search, node, options, depth_left)
        kept.node, kept.depth_left, kept.decision, kept.value = node, depth_left, search.evaluator.decision, value
    return kept.value


def _expand(search: Expectimax, node: Node, options: Options, depth_left: int) -> float:
    # The real robber decision will look one move ahead, so the line follows that choice.
    left = 0 if node.stage == ROBBER else depth_left if is_forced(node) else depth_left - 1
    best, best_move = 0.0, 0
    for place in range(options.count):
        value = move_value(search, node, options.moves[place], left)
        if not place or value > best:
            best, best_move = value, options.moves[place]
    return move_value(search, node, best_move, depth_left) if node.stage == ROBBER and depth_left else best

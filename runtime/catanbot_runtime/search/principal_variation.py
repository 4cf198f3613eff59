"""Reads from a finished search the line of play that it expects after an option. It scores nothing new."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, TypeVar

from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.moves import Option, Settlement
from catanbot_runtime.model.position import Position
from catanbot_runtime.search import successors
from catanbot_runtime.search.root import RootSearch, trade_terms
from catanbot_runtime.search.tree import FORCED, SUCCESSORS, Node

T = TypeVar("T")


class Step(NamedTuple):
    before: Position
    move: Option
    after: Position  # the likeliest outcome, where there are several
    by_chance: bool


class PrincipalVariation(NamedTuple):
    line: list[Step]
    ends: dict[Position, float]  # the leaves that were scored, each with its probability


def variation_of_move(search: RootSearch, move: Option) -> PrincipalVariation:
    start = search.root(), 1 if search.openings else max(search.depth, 1)

    def next_step(place: tuple[Node, int]) -> tuple[Option, list[tuple[int, tuple[Node, int]]]] | None:
        node, left = place
        if place is start:
            played, left = move, left - 1
        elif (left or node.stage in FORCED) and (best := search.expectimax.best(node, left)[1]):
            played, left = best, left - (node.stage not in FORCED)
        else:
            return None
        after = SUCCESSORS[type(played)](node, played, search.belief)
        outcomes = [(1, after)] if isinstance(after, Node) else after.nodes()
        return played, [(weight, (each, left)) for weight, each in outcomes]

    return _follow(start, next_step, lambda place: place[0].position)


def variation_of_opening(start: Position, placements: list[Position]) -> PrincipalVariation:
    line = [
        Step(before, Settlement(*indices(after.board_state.occupied ^ before.board_state.occupied)), after, False)
        for before, after in pairwise([start, *placements])
    ]
    return PrincipalVariation(line, {placements[-1]: 1.0})


def variation_of_trade(search: RootSearch, move: Option | None) -> PrincipalVariation:
    """The purchases that follow a trade. If `move` is None or declines, the purchases that follow no trade."""
    position = search.position
    terms = None if move is None else trade_terms(search.view, move)
    traded = position if terms is None else successors.traded(position, *terms)
    line, ends = _follow(traded, search.trade_evaluator.purchase_at, lambda place: place)
    return PrincipalVariation(line if move is None else [Step(position, move, traded, False), *line], ends)


def _follow(
    start: T, next_step: Callable[[T], tuple[Option, list[tuple[int, T]]] | None], position_at: Callable[[T], Position]
) -> PrincipalVariation:
    line, place = [], start
    while step := next_step(place):
        _, likeliest = max(step[1], key=lambda chance: chance[0])
        line.append(Step(position_at(place), step[0], position_at(likeliest), len(step[1]) > 1))
        place = likeliest
    # Breadth first, so that a position which several outcomes reach is followed once.
    ends: dict[Position, float] = defaultdict(float)
    reached = {start: 1.0}
    while reached:
        following: dict[T, float] = defaultdict(float)
        for place, odds in reached.items():
            if step := next_step(place):
                total = sum(weight for weight, _ in step[1])
                for weight, outcome in step[1]:
                    following[outcome] += odds * weight / total
            else:
                ends[position_at(place)] += odds
        reached = following
    return PrincipalVariation(line, dict(ends))

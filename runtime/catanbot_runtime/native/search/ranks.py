"""Ranks options by a value and its tie-breakers, and picks one of the best at random."""

from typing import Annotated

from catanbot_runtime.abi import MAX_DEPTH
from catanbot_runtime.native.memory import Array, Struct, clear, copy
from catanbot_runtime.native.rules.state import MOST_OPTIONS
from catanbot_runtime.native.search.tree import Tree, random_bits


class Rank(Struct):
    option: int
    values: Annotated[Array[float], MAX_DEPTH]  # the first decides, and the others break ties


class Ranks(Struct):
    count: int
    items: Annotated[Array[Rank], MOST_OPTIONS]


def add(ranks: Ranks, option: int, value: float, tie_breaker: float = 0.0) -> None:
    rank = ranks.items[ranks.count]
    clear(rank)
    rank.option, rank.values[0], rank.values[1] = option, value, tie_breaker
    ranks.count += 1


def put_first(rank: Rank, value: float) -> None:
    for place in range(MAX_DEPTH - 1, 0, -1):
        rank.values[place] = rank.values[place - 1]
    rank.values[0] = value


def sort(ranks: Ranks) -> None:
    """Best first. Equals keep their order."""
    for place in range(1, ranks.count):
        rank, gap = copy(ranks.items[place]), place
        while gap and _compare(rank, ranks.items[gap - 1]) > 0:
            ranks.items[gap] = ranks.items[gap - 1]
            gap -= 1
        ranks.items[gap] = rank


def top(ranks: Ranks) -> Rank:
    best = ranks.items[0]
    for place in range(1, ranks.count):
        if _compare(ranks.items[place], best) > 0:
            best = ranks.items[place]
    return best


def pick(ranks: Ranks, tree: Tree) -> int:
    best, tied = top(ranks), 0
    for place in range(ranks.count):
        tied += _compare(ranks.items[place], best) == 0
    if tied > 1:
        skipped = random_bits(tree) % tied
        for place in range(ranks.count):
            if _compare(ranks.items[place], best) == 0:
                if not skipped:
                    return ranks.items[place].option
                skipped -= 1
    return best.option


def _compare(first: Rank, second: Rank) -> int:
    for place in range(MAX_DEPTH):
        if first.values[place] != second.values[place]:
            return 1 if first.values[place] > second.values[place] else -1
    return 0

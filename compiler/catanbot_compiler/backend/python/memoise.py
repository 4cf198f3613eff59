"""Chooses which functions and loops to cache, and the size of each cache. The figures suit CPython's costs.

A loop is cached by outlining it into a function of what it reads. One that reads the whole key of the enclosing
cache would miss whenever that cache did, so it stays in place.

A look-up must cost less than the work that it saves on the cheapest path. Otherwise a bot could trigger a slow
look-up for a step or two, and delay a game while staying within its step budget.
"""

from collections.abc import Sequence
from typing import NamedTuple

from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir.inputs import Volatility, volatility
from catanbot_compiler.ir.nodes import TYPICAL_LIST, Function, Node, Var, in_call_order, is_atom

_LOOK_UP = 8  # the work of a look-up, plus one for each item of the key

# A bot's caches share one allowance of entries, which bounds its memory whatever its text and however long it plays.
_ENTRIES_FOR_A_BOT = 12_000
_ENTRIES_FOR_A_CACHE = 1024
# A game never returns to an earlier board, so more entries would only crowd the processor's cache.
_ENTRIES_WITH_BOARD_KEYS = 256
# An author can pick numbers whose hashes collide, and then every look-up scans the whole cache.
_ENTRIES_WITH_USER_KEYS = 32


class _Enclosing(NamedTuple):
    key: frozenset[Var] | None  # of the nearest enclosing cache, without the inputs that are fixed for a game
    items: frozenset[Var] = frozenset()  # the variables of the loops entered since then


def add_memos(entries: Sequence[Function]) -> list[Function]:
    memoiser = _Memoiser()
    for function in in_call_order(entries):
        memoiser.add(function, is_entry=function in entries)
    return [memoiser.done[entry] for entry in entries]


def cache_size(function: Function, caches: int) -> int:
    """The entries allowed to one of a bot's `caches` memoised functions."""
    key = *function.parameters, *function.reads
    by_board = set(map(volatility, key)) - {Volatility.GAME} == {Volatility.BOARD}
    entries = min(_ENTRIES_WITH_BOARD_KEYS if by_board else _ENTRIES_FOR_A_CACHE, _ENTRIES_FOR_A_BOT // caches)
    return min(entries, _ENTRIES_WITH_USER_KEYS) if any(each.user_controlled for each in key) else entries


def _key(node: Node) -> frozenset[Var]:
    return frozenset(read for read in node.free if volatility(read) is not Volatility.GAME)


def _look_up(function: Function) -> int:
    return _LOOK_UP + len(function.parameters) + len(function.reads)


class _Memoiser:
    """Give it callees before callers."""

    def __init__(self) -> None:
        self.done: dict[Function, Function] = {}
        self._call_work: dict[Function, int] = {}

    def add(self, function: Function, *, is_entry: bool) -> None:
        done = None if is_entry else self._memoised(function)
        if done is None:
            done = function.with_body(self._outlined(function.body, _Enclosing(None)))
            self._call_work[done] = self._least_work(done.body)
        self.done[function] = done

    def _memoised(self, function: Function) -> Function | None:
        if self._least_work(function.body) <= _look_up(function):
            return None
        memoised = function.with_body(self._outlined(function.body, _Enclosing(_key(function.body))), memoised=True)
        self._call_work[memoised] = _look_up(function)
        return memoised

    def _outlined(self, node: Node, around: _Enclosing) -> Node:
        if is_atom(node):
            return node
        reads_less = isinstance(node, ir.Reduce) and (
            around.key is None or not (around.key | around.items) <= node.free
        )
        if reads_less and (walk := self._memoised(Function("walk", (), node))):
            return ir.Call(walk)
        if isinstance(node, ir.ForEach):
            inside = _Enclosing(around.key, around.items | {node.variable})
            return node.rebuilt([self._outlined(node.children[0], around), self._outlined(node.children[1], inside)])
        children = []
        for child in node.children:
            children.append(self._outlined(child, around))
        return ir.Call(self.done[node.function], children) if isinstance(node, ir.Call) else node.rebuilt(children)

    def _least_work(self, node: Node) -> int:
        if is_atom(node):
            return 0
        works = list(map(self._least_work, node.children))
        match node:
            case ir.If():
                return 1 + works[0] + min(works[1:])
            case ir.ForEach():
                return works[0] + TYPICAL_LIST * (2 + works[1])
            case ir.Call():
                return sum(works) + self._call_work[self.done.get(node.function, node.function)]
        return max(1, len(works) - 1) + sum(works) if node.strict is None else 1 + works[0]

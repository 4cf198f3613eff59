"""Chooses which functions and loops to cache.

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


class _Enclosing(NamedTuple):
    key: frozenset[Var] | None  # of the nearest enclosing cache, without the inputs that are fixed for a game
    items: frozenset[Var] = frozenset()  # the variables of the loops entered since then


def add_memos(entries: Sequence[Function], look_up: int) -> list[Function]:
    """`look_up` is the work of one on the target, before one more for each item of its key."""
    memoiser = _Memoiser(look_up)
    for function in in_call_order(entries):
        memoiser.add(function, is_entry=function in entries)
    return [memoiser.done[entry] for entry in entries]


def _key(node: Node) -> frozenset[Var]:
    return frozenset(read for read in node.free if volatility(read) is not Volatility.GAME)


class _Memoiser:
    """Give it callees before callers."""

    def __init__(self, look_up: int) -> None:
        self._look_up = look_up
        self.done: dict[Function, Function] = {}
        self._call_work: dict[Function, int] = {}

    def add(self, function: Function, *, is_entry: bool) -> None:
        done = None if is_entry else self._memoised(function)
        if done is None:
            done = function.with_body(self._outlined(function.body, _Enclosing(None)))
            self._call_work[done] = self._least_work(done.body)
        self.done[function] = done

    def _memoised(self, function: Function) -> Function | None:
        look_up = self._look_up + len(function.parameters) + len(function.reads)
        if self._least_work(function.body) <= look_up:
            return None
        memoised = function.with_body(self._outlined(function.body, _Enclosing(_key(function.body))), memoised=True)
        self._call_work[memoised] = look_up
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

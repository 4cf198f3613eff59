"""Chooses what is memoised: every function worth a look-up, and each walk that reads less than its surroundings.

A walk is memoised by making it a function of what it reads. One that reads all that the memo around it does would
miss whenever that one did, so it is left in place.

A look-up has to cost less than the work that is sure to be saved, not the work in some branch. Otherwise a bot could
buy a long look-up for a step or two, and hold up a table within its budget.
"""

from collections.abc import Sequence
from typing import NamedTuple

from catanbot_compiler.ir.inputs import Changes, changes
from catanbot_compiler.ir.nodes import (
    TYPICAL_LIST,
    Call,
    ForEach,
    Function,
    If,
    Node,
    Reduce,
    Var,
    in_call_order,
    is_atom,
)

_LOOK_UP = 8  # beside one for each item of the key


class _Enclosing(NamedTuple):
    key: frozenset[Var] | None  # of the nearest memo, without what never changes
    items: frozenset[Var] = frozenset()  # of the loops inside that memo


def add_memos(entries: Sequence[Function]) -> list[Function]:
    memoiser = _Memoiser()
    for function in in_call_order(entries):
        memoiser.add(function, is_entry=function in entries)
    return [memoiser.done[entry] for entry in entries]


def _key(node: Node) -> frozenset[Var]:
    return frozenset(read for read in node.free if changes(read) is not Changes.NEVER)


def _look_up(function: Function) -> int:
    return _LOOK_UP + len(function.parameters) + len(function.reads)


class _Memoiser:
    """Takes the functions callees first."""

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
        reads_less = isinstance(node, Reduce) and (around.key is None or not (around.key | around.items) <= node.free)
        if reads_less and (walk := self._memoised(Function("walk", (), node))):
            return Call(walk)
        if isinstance(node, ForEach):
            inside = _Enclosing(around.key, around.items | {node.variable})
            return node.rebuilt([self._outlined(node.children[0], around), self._outlined(node.children[1], inside)])
        children = []
        for child in node.children:
            children.append(self._outlined(child, around))
        return Call(self.done[node.function], children) if isinstance(node, Call) else node.rebuilt(children)

    def _least_work(self, node: Node) -> int:
        if is_atom(node):
            return 0
        works = list(map(self._least_work, node.children))
        match node:
            case If():
                return 1 + works[0] + min(works[1:])
            case ForEach():
                return works[0] + TYPICAL_LIST * (2 + works[1])
            case Call():
                return sum(works) + self._call_work[self.done.get(node.function, node.function)]
        return max(1, len(works) - 1) + sum(works) if node.strict is None else 1 + works[0]

"""Chooses what is memoised: every function worth a look-up, and each walk that reads less than its surroundings.

A walk is remembered by making it a function of what it reads. One that reads all that the memo around it does would
miss whenever that one did, so it is left in place.
"""

from collections.abc import Sequence
from typing import NamedTuple

from catanbot_compiler.ir.inputs import Changes, changes
from catanbot_compiler.ir.nodes import Call, Each, Function, Node, Var, Walk, in_call_order

_LEAST_WORK = 12


class _Surroundings(NamedTuple):
    key: frozenset[Var] | None  # of the nearest memo, without what never changes
    items: frozenset[Var] = frozenset()  # of the loops inside that memo


def remember(entries: Sequence[Function]) -> list[Function]:
    done: dict[Function, Function] = {}
    for function in in_call_order(entries):
        body = function.body
        remembered = function not in entries and body.work >= _LEAST_WORK
        around = _Surroundings(_key(body) if remembered else None)
        done[function] = function.with_body(_outlined(body, around, done), remembered=remembered)
    return [done[entry] for entry in entries]


def _key(node: Node) -> frozenset[Var]:
    return frozenset(read for read in node.free if changes(read) is not Changes.NEVER)


def _outlined(node: Node, around: _Surroundings, done: dict[Function, Function]) -> Node:
    if not (node.children or isinstance(node, Call)):
        return node
    if isinstance(node, Walk) and (around.key is None or not (around.key | around.items) <= node.free):
        walk = node.rebuilt([_outlined(node.children[0], _Surroundings(_key(node)), done)])
        return Call(Function("walk", (), walk, remembered=True))
    if isinstance(node, Each):
        inside = _Surroundings(around.key, around.items | {node.variable})
        return node.rebuilt([_outlined(node.children[0], around, done), _outlined(node.children[1], inside, done)])
    children = []
    for child in node.children:
        children.append(_outlined(child, around, done))
    return Call(done[node.function], children) if isinstance(node, Call) else node.rebuilt(children)

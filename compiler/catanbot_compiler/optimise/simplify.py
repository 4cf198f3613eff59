"""Inlines calls, unrolls walks over the resources, folds what is known, and moves fixed steps outward.

Once a function's steps have all reached its top, its callers pay them and it returns a bare value.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir.inputs import ME
from catanbot_compiler.ir.nodes import (
    Bind,
    Call,
    Chain,
    Const,
    Filter,
    ForEach,
    Function,
    If,
    Node,
    Reduce,
    Var,
    bind_live,
    callees,
    charged,
    is_atom,
    uncharged,
)
from catanbot_compiler.optimise.fold import fold
from catanbot_runtime.abi import RESOURCES

# A short bot can describe an enormous inlined one, so copying has caps, in nodes.
_LARGEST_COPY = 120
_DEEPEST_COPY = 24
_MOST_COPIED = 6000

Scope = dict[Var, Node]


class _Callee(NamedTuple):
    steps: int
    function: Function
    called_once: bool


class Simplifier:
    """Takes the functions callees first. Every variable it binds is fresh, so copies never capture each other's."""

    def __init__(self, functions: Sequence[Function]) -> None:
        self._calls = Counter(callee for function in functions for callee in callees(function.body))
        self._callees: dict[Function, _Callee] = {}
        self._allowance = _MOST_COPIED

    def replace_body(self, function: Function, body: Node) -> None:
        steps, body = uncharged(body)
        self._callees[function] = _Callee(steps, function.with_body(body), self._calls[function] == 1)

    def simplify(self, node: Node) -> Node:
        return self._visit(node, {})

    def _visit(self, node: Node, scope: Scope) -> Node:
        match node:
            case Var():
                return scope.get(node, node)
            case Const():
                return node
            case Bind():
                return self._bind(node.bindings, node.body, scope)
            case Call() if node.function in self._callees:
                return self._call(self._callees[node.function], node.children, scope)
            case Reduce() if unrolled := self._unrolled(node, scope):
                return unrolled
            case ForEach():
                steps, source = uncharged(self._visit(node.children[0], scope))
                item = node.variable.fresh(node.variable.shape)
                return charged(
                    steps, ForEach(item, source, self._visit(node.children[1], {**scope, node.variable: item}))
                )
        children = []
        for child in node.children:
            children.append(self._visit(child, scope))
        return _rebuilt(node, children)

    def _bind(self, bindings: Sequence[tuple[Var, Node]], body: Node, scope: Scope, *, closed: bool = False) -> Node:
        """With `closed`, the values are arguments: they see the caller's scope, and the body sees only them."""
        inner, kept, steps = ({} if closed else dict(scope)), [], 0
        for variable, value in bindings:
            price, value = uncharged(self._visit(value, scope if closed else inner))
            steps += price
            if is_atom(value):
                inner[variable] = value
            else:
                inner[variable] = fresh = variable.fresh(value.shape)
                kept.append((fresh, value))
        price, body = uncharged(self._visit(body, inner))
        return charged(steps + price, bind_live(kept, body))

    def _call(self, callee: _Callee, arguments: Sequence[Node], scope: Scope) -> Node:
        function = callee.function
        if self._should_inline(
            callee, [scope.get(each, each) if isinstance(each, Var) else each for each in arguments]
        ):
            call = self._bind(list(zip(function.parameters, arguments, strict=True)), function.body, scope, closed=True)
        else:
            call = _rebuilt(Call(function), [self._visit(argument, scope) for argument in arguments])
        return charged(callee.steps, call)

    def _should_inline(self, callee: _Callee, arguments: Sequence[Node]) -> bool:
        body = callee.function.body
        if body.depth > _DEEPEST_COPY:
            return False
        only_forwards = isinstance(body, Call) and all(map(is_atom, body.children))
        if callee.called_once or only_forwards:
            return self._may_copy(body.size)
        # A shared loop is better memoised in one place, unless knowing its seat is `me` lets it read less.
        return body.size <= _LARGEST_COPY and (not body.loops or ME in arguments) and self._may_copy(body.size)

    def _may_copy(self, size: int) -> bool:
        if size > self._allowance:
            return False
        self._allowance -= size
        return True

    def _unrolled(self, walk: Reduce, scope: Scope) -> Node | None:
        """A sum over the resources as five terms, in which each resource is a constant."""
        each = walk.children[0]
        if not (walk.total == "sum" and isinstance(each, ForEach) and op.RESOURCE_LIST.matches(each.children[0])):
            return None
        stream = each.children[1]
        if stream.loops or stream.size > _LARGEST_COPY or not self._may_copy(len(RESOURCES) * stream.size):
            return None
        steps, term = uncharged(stream)
        if isinstance(term, Filter):
            term = If(term.children[0], term.children[1], Const(0.0))
        terms = [self._visit(term, {**scope, each.variable: Const(index)}) for index in range(len(RESOURCES))]
        return charged(steps * len(terms), _rebuilt(Chain(terms, "+" * (len(terms) - 1)), terms))


def _rebuilt(node: Node, children: list[Node]) -> Node:
    steps = 0
    for place, child in enumerate(children[: node.strict]):
        price, children[place] = uncharged(child)
        steps += price
    return charged(steps, fold(node.rebuilt(children)))

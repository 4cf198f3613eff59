"""Inlines calls, unrolls sums over the resources, folds constants, and hoists fixed step charges.

When a function's charges have all been hoisted to its top, its callers pay them and it returns only a value.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.inputs import ME
from catanbot_compiler.ir.nodes import Node, Var, bind_live, callees, charged, is_atom, uncharged
from catanbot_compiler.optimise.fold import fold
from catanbot_runtime.abi import RESOURCES

# Inlining can grow a short bot exponentially, so these limit it. They count nodes.
_LARGEST_COPY = 120
_DEEPEST_COPY = 24
_MOST_COPIED = 6000

Scope = dict[Var, Node]


class _Callee(NamedTuple):
    steps: int
    function: ir.Function
    called_once: bool


class Simplifier:
    """Give it callees before callers. It renames each variable that it binds, so inlining never captures one."""

    def __init__(self, functions: Sequence[ir.Function]) -> None:
        self._calls = Counter(callee for function in functions for callee in callees(function.body))
        self._callees: dict[ir.Function, _Callee] = {}
        self._allowance = _MOST_COPIED

    def replace_body(self, function: ir.Function, body: Node) -> None:
        steps, body = uncharged(body)
        self._callees[function] = _Callee(steps, function.with_body(body), self._calls[function] == 1)

    def simplify(self, node: Node) -> Node:
        return self._visit(node, {})

    def _visit(self, node: Node, scope: Scope) -> Node:
        match node:
            case Var():
                return scope.get(node, node)
            case ir.Const() | ir.Slot():
                return node
            case ir.Bind():
                return self._bind(node.bindings, node.body, scope)
            case ir.Call() if node.function in self._callees:
                return self._call(self._callees[node.function], node.children, scope)
            case ir.Reduce() if unrolled := self._unrolled(node, scope):
                return unrolled
            case ir.ForEach():
                steps, source = uncharged(self._visit(node.children[0], scope))
                item = node.variable.fresh(node.variable.type)
                stream = self._visit(node.children[1], {**scope, node.variable: item})
                return charged(steps, ir.ForEach(item, source, stream))
        children = []
        for child in node.children:
            children.append(self._visit(child, scope))
        return _rebuilt(node, children)

    def _bind(self, bindings: Sequence[tuple[Var, Node]], body: Node, scope: Scope, *, closed: bool = False) -> Node:
        """With `closed`, the values are a call's arguments: they use the caller's scope, and the body does not."""
        inner, kept, steps = ({} if closed else dict(scope)), [], 0
        for variable, value in bindings:
            price, value = uncharged(self._visit(value, scope if closed else inner))
            steps += price
            if is_atom(value):
                inner[variable] = value
            else:
                inner[variable] = fresh = variable.fresh(value.type)
                kept.append((fresh, value))
        price, body = uncharged(self._visit(body, inner))
        return charged(steps + price, bind_live(kept, body))

    def _call(self, callee: _Callee, arguments: Sequence[Node], scope: Scope) -> Node:
        function = callee.function
        passes_me = any(isinstance(each, Var) and scope.get(each, each) is ME for each in arguments)
        if self._should_inline(callee, passes_me=passes_me):
            call = self._bind(list(zip(function.parameters, arguments, strict=True)), function.body, scope, closed=True)
        else:
            call = _rebuilt(ir.Call(function), [self._visit(argument, scope) for argument in arguments])
        return charged(callee.steps, call)

    def _should_inline(self, callee: _Callee, *, passes_me: bool) -> bool:
        body = callee.function.body
        if body.depth > _DEEPEST_COPY:
            return False
        only_forwards = isinstance(body, ir.Call) and all(map(is_atom, body.children))
        if callee.called_once or only_forwards:
            return self._may_copy(body.size)
        # A shared loop is better left in one function with one cache, unless a seat of `me` lets it read less.
        return body.size <= _LARGEST_COPY and (not body.loops or passes_me) and self._may_copy(body.size)

    def _may_copy(self, size: int) -> bool:
        if size > self._allowance:
            return False
        self._allowance -= size
        return True

    def _unrolled(self, walk: ir.Reduce, scope: Scope) -> Node | None:
        """Rewrites a sum over the resources as five terms, in each of which the resource is a constant."""
        each = walk.children[0]
        if walk.reduction is not ir.Reduction.SUM or not isinstance(each, ir.ForEach):
            return None
        source, stream = each.children
        is_small = op.ALL_RESOURCES.matches(source) and not stream.loops and stream.size <= _LARGEST_COPY
        if not (is_small and self._may_copy(len(RESOURCES) * stream.size)):
            return None
        steps, term = uncharged(stream)
        if isinstance(term, ir.Filter):
            term = ir.If(term.children[0], term.children[1], ir.Const(0.0))
        resources = (ir.Const(index, t.RESOURCE) for index in range(len(RESOURCES)))
        terms = [self._visit(term, {**scope, each.variable: resource}) for resource in resources]
        return charged(steps * len(terms), _rebuilt(ir.Chain(terms, [ir.Operator.ADD] * (len(terms) - 1)), terms))


def _rebuilt(node: Node, children: list[Node]) -> Node:
    steps = 0
    for place, child in enumerate(children[: node.strict]):
        price, children[place] = uncharged(child)
        steps += price
    return charged(steps, fold(node.rebuilt(children)))

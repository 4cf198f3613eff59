"""Replaces a test of each item in a loop with bit-mask operations on the whole list.

`c in corners where c.owner == me` then visits only my buildings, and a count needs no loop at all. Skipped items
still cost their steps: each charge is multiplied by the size of the set of items that would have reached it.
"""

from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.nodes import Node, Var, charged, uncharged
from catanbot_compiler.optimise.fold import is_const, truth
from catanbot_compiler.optimise.narrow_inputs import interchange_loops, narrow_inputs

# A set is computed even for an empty list, so it must be cheap. Tests are rewritten recursively, so they must be small.
_MOST_SET_WORK = 8
_LARGEST_TEST = 40


def push_down_filters(node: Node) -> Node:
    if not node.loops:
        return node
    if not isinstance(node, ir.Reduce):
        return node.rebuilt(list(map(push_down_filters, node.children)))
    stream = node.children[0]
    if node.reduction is ir.Reduction.ANY and stream.charges:
        return node.rebuilt([push_down_filters(stream)])  # it stops early, so it pays only for the items it visits
    stream = _stream(stream, node.reduction)
    return ir.Reduce(node.reduction, stream) if stream.type is t.STREAM else stream


def _stream(stream: Node, reduction: ir.Reduction) -> Node:
    if isinstance(stream, ir.ForEach):
        return _each(stream, reduction)
    if isinstance(stream, ir.Charge | ir.BulkCharge | ir.Bind | ir.Filter):
        return stream.rebuilt([*map(push_down_filters, stream.children[:-1]), _stream(stream.children[-1], reduction)])
    return push_down_filters(stream)


def _each(each: ir.ForEach, reduction: ir.Reduction) -> Node:
    source, stream = each.children
    if not isinstance(source, ir.Op) or source.charges:
        return ir.ForEach(each.variable, push_down_filters(source), _stream(stream, reduction))
    opcode = source.opcode
    length = op.LENGTH(source) if opcode.length is None else ir.Const(opcode.length, t.INT)
    if opcode.mask is not None:
        pushdown = _Pushdown(each.variable, opcode.mask(*source.children), length)
        rest = pushdown.push(stream)
        if (answer := pushdown.answer(rest, reduction)) is not None:
            return pushdown.around(answer)
        # Only built-in values have loops without charges. They never yield NaN, so order cannot change their `max`.
        may_reorder = reduction is ir.Reduction.MAX and not rest.charges
        if may_reorder and (interchanged := interchange_loops(rest, each.variable, pushdown.passed)):
            return pushdown.around(interchanged)
        if pushdown.narrowed and not opcode.short:
            return pushdown.around(ir.ForEach(each.variable, op.MEMBERS(pushdown.passed), _stream(rest, reduction)))
    steps, stream = uncharged(stream)
    return _bulk_charged(steps, length, ir.ForEach(each.variable, source, _stream(stream, reduction)))


def _bulk_charged(steps: int, times: Node, body: Node) -> Node:
    if isinstance(times, ir.Const):
        return charged(steps * int(times.value), body)
    return ir.BulkCharge(steps, times, body) if steps else body


class _Pushdown:
    """Rewrites one loop. `passed` is the set of items that pass the tests pushed down so far."""

    def __init__(self, item: Var, everything: Node, length: Node) -> None:
        self._item = item
        self._sets: list[tuple[Var, Node]] = []
        self._charges: dict[Var, int] = {}
        self._everything = self.passed = self._named(everything)
        self._length = length

    @property
    def narrowed(self) -> bool:
        return self.passed is not self._everything

    def push(self, stream: Node) -> Node:
        """Takes over the leading tests and charges of `stream`, and returns what is left to do for each item."""
        while True:
            steps, stream = uncharged(stream)
            self._charge(self.passed, steps)
            if not isinstance(stream, ir.Filter):
                return stream
            test, stream = _first_test(stream)
            if not self._can_push(test):
                return ir.Filter(test, stream)
            self.passed = self._passing(test, self.passed)
            if op.CONTAINS.matches(test) and test.children[1] is self._item:
                stream = narrow_inputs(stream, self._item, test.children[0])

    def answer(self, value: Node, reduction: ir.Reduction) -> Node | None:
        """The reduction's result as a bit count or a test, if it needs no loop. Only sums of integers are reordered."""
        if reduction is ir.Reduction.SUM and op.BUILDING.matches(value) and value.children[2] is self._item:
            return ir.Chain([op.SIZE(op.AND(self.passed, places)) for places in value.children[:2]], [ir.Operator.ADD])
        is_truth = value.type is t.BOOL or is_const(value, 1)
        if reduction in (ir.Reduction.SUM, ir.Reduction.MAX, ir.Reduction.ANY) and is_truth and self._can_push(value):
            found = self.passed if is_const(value, 1) else self._passing(value, self.passed)
            return op.SIZE(found) if reduction is ir.Reduction.SUM else op.NONEMPTY(found)
        return None

    def around(self, stream: Node) -> Node:
        for items, steps in self._charges.items():
            stream = _bulk_charged(steps, self._length if items is self._everything else op.SIZE(items), stream)
        return ir.Bind(self._sets, stream)

    def _named(self, items: Node) -> Var:
        variable = Var("places", items.type)
        self._sets.append((variable, items))
        return variable

    def _charge(self, items: Var, steps: int) -> None:
        self._charges[items] = self._charges.get(items, 0) + steps

    def _can_push(self, test: Node) -> bool:
        if test.size > _LARGEST_TEST:
            return False
        if isinstance(test, ir.Charge | ir.Logic) or op.NOT.matches(test):
            return all(map(self._can_push, test.children))
        return self._set_of(test) is not None

    def _passing(self, test: Node, items: Var) -> Var:
        """Binds and returns the subset of `items` that passes `test`."""
        if isinstance(test, ir.Charge):
            self._charge(items, test.steps)
            return self._passing(test.body, items)
        if op.NOT.matches(test):
            return self._named(op.XOR(items, self._passing(test.children[0], items)))
        if isinstance(test, ir.Logic):
            undecided = items
            for operand in test.children:
                passing = self._passing(operand, undecided)
                undecided = passing if test.is_and else self._named(op.XOR(undecided, passing))
            return undecided if test.is_and else self._named(op.XOR(items, undecided))
        passing_set = self._set_of(test)
        assert passing_set is not None
        return self._named(op.AND(items, passing_set))

    def _set_of(self, test: Node) -> Node | None:
        """The set of all items that pass a simple test, or None if the test has no such form."""
        test = truth(test, test)
        if self._is_invariant(test):
            return ir.If(test, self._everything, ir.Const(0, self._everything.type))
        if op.CONTAINS.matches(test):
            places, place = test.children
            return places if place is self._item and self._is_invariant(places) else None
        if isinstance(test, ir.Op) and test.opcode in (op.EQUAL, op.UNEQUAL):
            left, right = test.children
            if (equal := self._equal_to(left, right) or self._equal_to(right, left)) is not None:
                return equal if test.opcode is op.EQUAL else op.COMPLEMENT(equal)
        return None

    def _equal_to(self, varying: Node, fixed: Node) -> Node | None:
        if not self._is_invariant(fixed):
            return None
        if varying is self._item:
            return op.SINGLETON(fixed)
        if op.HEX_RESOURCE.matches(varying) and varying.children[1] is self._item:
            return op.HEXES_OF_RESOURCE(varying.children[0], fixed)
        return None

    def _is_invariant(self, node: Node) -> bool:
        plain = not (node.charges or node.loops or node.type is t.STREAM)
        return plain and self._item not in node.free and node.work <= _MOST_SET_WORK


def _first_test(where: ir.Filter) -> tuple[Node, Node]:
    """Splits `where and(a, b)` into `where a where b`, and returns `a` and the rest."""
    test, stream = where.children
    while isinstance(test, ir.Logic) and test.is_and and test.size <= 4 * _LARGEST_TEST:
        first, second, *others = test.children
        steps, second = uncharged(second)
        test, stream = first, charged(steps, ir.Filter(test.rebuilt((second, *others)) if others else second, stream))
    return test, stream

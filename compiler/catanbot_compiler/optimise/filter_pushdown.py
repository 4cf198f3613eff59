"""Turns tests of one item into operations on the set of all of them.

`c in corners where c.owner == me` then visits my buildings alone, and a count of what passes is no loop at all. The
items skipped are still paid for: each charge is multiplied by the size of the set that would have met it.
"""

from __future__ import annotations

from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir.nodes import (
    Bind,
    BulkCharge,
    Chain,
    Charge,
    Const,
    Each,
    Logic,
    Node,
    Op,
    Shape,
    Var,
    Walk,
    Where,
    charged,
    uncharged,
)
from catanbot_compiler.optimise.fold import is_const, truth
from catanbot_compiler.optimise.narrow_inputs import by_corners, localised

# A set is worked out even for an empty list, so it must be cheap. Its parts nest, so they must be few.
_DEAREST_SET = 8
_LARGEST_TEST = 40


def narrow_walks(node: Node) -> Node:
    if not node.loops:
        return node
    if not isinstance(node, Walk):
        return node.rebuilt(list(map(narrow_walks, node.children)))
    stream = node.children[0]
    if node.total == "any" and stream.charges:
        return Walk(node.total, narrow_walks(stream))  # it stops early, so it pays only for what it visits
    stream = _stream(stream, node.total)
    return Walk(node.total, stream) if _is_loop(stream) else stream


def _is_loop(stream: Node) -> bool:
    while isinstance(stream, Charge | BulkCharge | Bind):
        stream = stream.children[-1]
    return isinstance(stream, Each)


def _stream(stream: Node, total: str) -> Node:
    if isinstance(stream, Each):
        return _each(stream, total)
    if isinstance(stream, Charge | BulkCharge | Bind | Where):
        return stream.rebuilt([*map(narrow_walks, stream.children[:-1]), _stream(stream.children[-1], total)])
    return narrow_walks(stream)


def _each(each: Each, total: str) -> Node:
    source, stream = each.children
    if not (isinstance(source, Op) and isinstance(source.operator, op.Listing)) or source.charges:
        return Each(each.variable, narrow_walks(source), _stream(stream, total))
    listing = source.operator
    length = op.LENGTH(source) if listing.length is None else Const(listing.length)
    if listing.mask is not None:
        sieve = _Sieve(each.variable, listing.mask(*source.children), length)
        rest = sieve.sift(stream)
        if (answer := sieve.answer(rest, total)) is not None:
            return sieve.around(answer)
        # Only built-in values walk free of charge. They yield no NaN, which would make the order matter.
        if total == "max" and not rest.charges and (turned := by_corners(rest, each.variable, sieve.passed)):
            return sieve.around(turned)
        if sieve.narrowed and not listing.short:
            return sieve.around(Each(each.variable, op.MEMBERS(sieve.passed), _stream(rest, total)))
    steps, stream = uncharged(stream)
    return _bulk_charged(steps, length, Each(each.variable, source, _stream(stream, total)))


def _bulk_charged(steps: int, times: Node, body: Node) -> Node:
    if isinstance(times, Const):
        return charged(steps * int(times.value), body)
    return BulkCharge(steps, times, body) if steps else body


class _Sieve:
    """Passes one list's items through the tests that can be done for all at once, and notes what is owed."""

    def __init__(self, item: Var, everything: Node, length: Node) -> None:
        self._item = item
        self._sets: list[tuple[Var, Node]] = []
        self._owed: dict[Var, int] = {}
        self._everything = self.passed = self._named(everything)
        self._length = length

    @property
    def narrowed(self) -> bool:
        return self.passed is not self._everything

    def sift(self, stream: Node) -> Node:
        """Takes the leading tests and charges from `stream`, and returns what is left to do for each item."""
        while True:
            steps, stream = uncharged(stream)
            self._owe(self.passed, steps)
            if not isinstance(stream, Where):
                return stream
            test, stream = _first_test(stream)
            if not self._can_sift(test):
                return Where(test, stream)
            self.passed = self._sifted(test, self.passed)
            if op.BIT.made(test) and test.children[1] is self._item:
                stream = localised(stream, self._item, test.children[0])

    def answer(self, value: Node, total: str) -> Node | None:
        """The walk's result over the items that passed, if it needs no loop. Only whole numbers are regrouped."""
        if total == "sum" and op.BUILDING.made(value) and value.children[2] is self._item:
            return Chain([op.SIZE(op.BOTH(self.passed, places)) for places in value.children[:2]], "+")
        if (
            total in ("sum", "max", "any")
            and (value.shape is Shape.FLAG or is_const(value, 1))
            and self._can_sift(value)
        ):
            found = self.passed if is_const(value, 1) else self._sifted(value, self.passed)
            return op.SIZE(found) if total == "sum" else op.NONZERO(found)
        return None

    def around(self, stream: Node) -> Node:
        for items, steps in self._owed.items():
            stream = _bulk_charged(steps, self._length if items is self._everything else op.SIZE(items), stream)
        return Bind(self._sets, stream)

    def _named(self, items: Node) -> Var:
        variable = Var("places")
        self._sets.append((variable, items))
        return variable

    def _owe(self, items: Var, steps: int) -> None:
        self._owed[items] = self._owed.get(items, 0) + steps

    def _can_sift(self, test: Node) -> bool:
        if test.size > _LARGEST_TEST:
            return False
        if isinstance(test, Charge | Logic) or op.NOT.made(test):
            return all(map(self._can_sift, test.children))
        return self._set_of(test) is not None

    def _sifted(self, test: Node, items: Var) -> Var:
        """Those of `items` that pass."""
        if isinstance(test, Charge):
            self._owe(items, test.steps)
            return self._sifted(test.body, items)
        if op.NOT.made(test):
            return self._named(op.WITHOUT(items, self._sifted(test.children[0], items)))
        if isinstance(test, Logic):
            undecided = items
            for operand in test.children:
                passing = self._sifted(operand, undecided)
                undecided = passing if test.word == "and" else self._named(op.WITHOUT(undecided, passing))
            return undecided if test.word == "and" else self._named(op.WITHOUT(items, undecided))
        passing_set = self._set_of(test)
        assert passing_set is not None
        return self._named(op.BOTH(items, passing_set))

    def _set_of(self, test: Node) -> Node | None:
        """Every item of its kind that passes a simple test."""
        test = truth(test, test)
        if self._is_fixed(test):
            return op.ALL_IF(test)
        if op.BIT.made(test):
            places, place = test.children
            return places if place is self._item and self._is_fixed(places) else None
        if isinstance(test, Op) and test.operator in (op.EQUAL, op.UNEQUAL):
            left, right = test.children
            if (equal := self._equal_to(left, right) or self._equal_to(right, left)) is not None:
                return equal if test.operator is op.EQUAL else op.COMPLEMENT(equal)
        return None

    def _equal_to(self, varying: Node, fixed: Node) -> Node | None:
        if not self._is_fixed(fixed):
            return None
        if varying is self._item:
            return op.ONLY(fixed)
        if op.HEX_RESOURCE.made(varying) and varying.children[1] is self._item:
            return op.HEXES_OF_RESOURCE(varying.children[0], fixed)
        return None

    def _is_fixed(self, node: Node) -> bool:
        plain = not (node.charges or node.loops or isinstance(node, Where))
        return plain and self._item not in node.free and node.work <= _DEAREST_SET


def _first_test(where: Where) -> tuple[Node, Node]:
    """`where and(a, b)` is `where a where b`."""
    test, stream = where.children
    while isinstance(test, Logic) and test.word == "and" and test.size <= 4 * _LARGEST_TEST:
        first, second, *others = test.children
        steps, second = uncharged(second)
        test, stream = first, charged(steps, Where(Logic("and", (second, *others)) if others else second, stream))
    return test, stream

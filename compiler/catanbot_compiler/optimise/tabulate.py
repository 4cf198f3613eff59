"""Splits a look-up inside a long walk in two: a table found once before the walk, and an entry for each item.

The key, which may be a dozen values long, is then hashed once a walk and not once an item.
"""

from collections.abc import Sequence

from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir.nodes import (
    Bind,
    BulkCharge,
    Call,
    Charge,
    Each,
    Function,
    LookUp,
    Node,
    Op,
    Table,
    Var,
    Walk,
    in_call_order,
    is_atom,
)

# A table is found even if its branch never runs, so the walk's own steps have to pay for it.
_MOST_TABLES_FOR_A_WALK = 3


def tabulate(entries: Sequence[Function]) -> list[Function]:
    tabulator = _Tabulator()
    for function in in_call_order(entries):
        body = tabulator.visit(function.body)
        tabulator.done[function] = function.with_body(body, remembered=function.remembered)
    return [tabulator.done[entry] for entry in entries]


def _is_long(walk: Walk) -> bool:
    stream = walk.children[0]
    while isinstance(stream, Charge | BulkCharge | Bind):
        stream = stream.children[-1]
    source = stream.children[0] if isinstance(stream, Each) else None
    return isinstance(source, Op) and isinstance(source.operator, op.Listing) and source.operator.long


class _Tabulator:
    """Takes the functions callees first."""

    def __init__(self) -> None:
        self.done: dict[Function, Function] = {}
        self._tables: dict[tuple[Function, Var], Function] = {}

    def visit(self, node: Node) -> Node:
        if is_atom(node):
            return node
        children = []
        for child in node.children:
            children.append(self.visit(child))
        if isinstance(node, Call):
            return Call(self.done[node.function], children)
        node = node.rebuilt(children)
        if not (isinstance(node, Walk) and _is_long(node)):
            return node
        tables: list[tuple[Var, Node]] = []
        walk = self._with_look_ups(node, node.free, frozenset(), tables)
        return Bind(tables, walk) if tables else node

    def _with_look_ups(
        self, node: Node, fixed: frozenset[Var], items: frozenset[Var], tables: list[tuple[Var, Node]]
    ) -> Node:
        if not node.loops or len(tables) == _MOST_TABLES_FOR_A_WALK:
            return node
        if isinstance(node, Call) and (split := self._split(node, fixed, items)):
            find_table, item = split
            tables.append((Var("table"), find_table))
            return LookUp(tables[-1][0], item, node.function.body)
        if isinstance(node, Each):
            items |= {node.variable}
        children = []
        for child in node.children:
            children.append(self._with_look_ups(child, fixed, items, tables))
        return node.rebuilt(children)

    def _split(self, call: Call, fixed: frozenset[Var], items: frozenset[Var]) -> tuple[Call, Var] | None:
        """If one item is all that varies in a remembered call: the call that finds its table, and that item."""
        function, varying = call.function, call.free - fixed
        if not function.remembered or isinstance(function.body, Table) or not all(map(is_atom, call.children)):
            return None
        if len(varying) != 1 or not varying <= items:
            return None
        (item,) = varying
        arguments = dict(zip(function.parameters, call.children, strict=True))
        uses = [parameter for parameter, argument in arguments.items() if argument is item]
        uses += [item] if item in function.reads else []
        if len(uses) > 1:
            return None
        index = uses[0]
        arguments.pop(index, None)
        if (function, index) not in self._tables:
            table = Function(function.hint, tuple(arguments), Table(index, function.body), function.note, True)
            self._tables[function, index] = table
        return Call(self._tables[function, index], list(arguments.values())), item

"""The nodes. Each is immutable and knows, from its children, what it reads and roughly how long it takes.

Steps are carried by `Charge` alone. Every other node is free, so a pass may reshape values as it likes, and keeps the
count right by keeping the charges.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, ClassVar, Self

if TYPE_CHECKING:
    from catanbot_compiler.ir.ops import Operator

_NOTHING: frozenset[Var] = frozenset()
TYPICAL_LIST = 5
_CALL_WORK = 4


class Shape(Enum):
    """What is known of a value in Python. Only floats may be multiplied up, since ints would grow without limit."""

    FLOAT = "float"
    FLAG = "flag"  # 0 or 1
    ANY = "any"  # a number is a float or a small int


class Node:
    __slots__ = ("charges", "children", "depth", "free", "loops", "shape", "size", "work")
    # How many of the first children are always worked out, once each; None for all of them.
    strict: ClassVar[int | None] = None

    def __init__(self, children: Sequence[Node], shape: Shape = Shape.ANY) -> None:
        self.children = tuple(children)
        self.shape = shape
        free, size, work, depth, charges, loops = _NOTHING, 1, 1, 0, False, False
        for child in children:
            if not child.free <= free:
                free |= child.free
            size += child.size
            work += child.work
            depth = max(depth, child.depth)
            charges |= child.charges
            loops |= child.loops
        self.free: frozenset[Var] = free
        self.size: int = size
        self.work: int = work  # in simple operations, for a typical position
        self.depth: int = depth + 1
        self.charges: bool = charges
        self.loops: bool = loops

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return self


def _shared_shape(nodes: Sequence[Node]) -> Shape:
    return nodes[0].shape if all(node.shape is nodes[0].shape for node in nodes) else Shape.ANY


class Const(Node):
    __slots__ = ("value",)

    def __init__(self, value: float) -> None:
        super().__init__((), Shape.FLOAT if type(value) is float else Shape.FLAG if type(value) is bool else Shape.ANY)
        self.value = value
        self.work = 0


class Var(Node):
    """A variable, known by identity. `hint` and `note` are the compiler's own words, never the author's.

    One that is `arbitrary` may hold any double that the author cares to work out.
    """

    __slots__ = ("hint", "note", "user_controlled")

    def __init__(self, hint: str, shape: Shape = Shape.ANY, note: str = "", *, user_controlled: bool = False) -> None:
        super().__init__((), shape)
        self.hint, self.note, self.user_controlled = hint, note, user_controlled
        self.free = frozenset((self,))
        self.work = 0

    def fresh(self, shape: Shape) -> Var:
        return Var(self.hint, shape, self.note, user_controlled=self.user_controlled)


class Op(Node):
    __slots__ = ("operator",)

    def __init__(self, operator: Operator, arguments: Sequence[Node]) -> None:
        super().__init__(arguments, operator.shape)
        self.operator = operator

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Op(self.operator, children)


class Chain(Node):
    """A left fold over `+ - * /`, or over `min` and `max`. It is flat, however long."""

    __slots__ = ("operators",)

    def __init__(self, operands: Sequence[Node], operators: Sequence[str]) -> None:
        picks = operators[0] in ("min", "max")
        super().__init__(operands, _shared_shape(operands) if picks else Shape.FLOAT)
        self.operators = tuple(operators)
        self.work += len(operators) * (1 + picks) - 1

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Chain(children, self.operators)


class If(Node):
    __slots__ = ()
    strict = 1

    def __init__(self, test: Node, then: Node, otherwise: Node) -> None:
        super().__init__((test, then, otherwise), _shared_shape((then, otherwise)))
        self.work -= min(then.work, otherwise.work)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return If(*children)


class Logic(Node):
    """`and` or `or` over flags, stopping at the first that decides."""

    __slots__ = ("word",)
    strict = 1

    def __init__(self, word: str, operands: Sequence[Node]) -> None:
        super().__init__(operands, Shape.FLAG)
        self.word = word

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Logic(self.word, children)


class Charge(Node):
    """`body`, at a price of `steps`."""

    __slots__ = ("body", "steps")

    def __init__(self, steps: int, body: Node) -> None:
        super().__init__((body,), body.shape)
        self.steps, self.body = steps, body
        self.charges, self.work = True, body.work

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Charge(self.steps, *children)


class BulkCharge(Node):
    """`body`, at a price of `steps` for each of `times`."""

    __slots__ = ("steps",)

    def __init__(self, steps: int, times: Node, body: Node) -> None:
        super().__init__((times, body), body.shape)
        self.steps = steps
        self.charges = True

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return BulkCharge(self.steps, *children)


class Bind(Node):
    """Variables bound in order, each visible to the values after it and to the body."""

    __slots__ = ("variables",)

    def __init__(self, bindings: Sequence[tuple[Var, Node]], body: Node) -> None:
        super().__init__([*(value for _, value in bindings), body], body.shape)
        self.variables = tuple(variable for variable, _ in bindings)
        self.free = self.free.difference(self.variables)

    @property
    def bindings(self) -> list[tuple[Var, Node]]:
        return list(zip(self.variables, self.children, strict=False))

    @property
    def body(self) -> Node:
        return self.children[-1]

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Bind(list(zip(self.variables, children, strict=False)), children[-1])


class Tuple(Node):
    """The results of a function that has more than one, for an `Unpack`."""

    __slots__ = ()

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Tuple(children)


class Unpack(Node):
    __slots__ = ("variables",)

    def __init__(self, variables: Sequence[Var], call: Node, body: Node) -> None:
        super().__init__((call, body), body.shape)
        self.variables = tuple(variables)
        self.free = self.free.difference(variables)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Unpack(self.variables, *children)


class Reduce(Node):
    """`sum min max avg any` of a stream: `ForEach` and `Where`, with binds and charges, around the value it yields."""

    __slots__ = ("total",)

    def __init__(self, total: str, stream: Node) -> None:
        super().__init__((stream,), {"sum": Shape.FLOAT, "avg": Shape.FLOAT, "any": Shape.FLAG}.get(total, Shape.ANY))
        self.total = total

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Reduce(self.total, *children)


class ForEach(Node):
    __slots__ = ("variable",)
    strict = 1

    def __init__(self, variable: Var, source: Node, stream: Node) -> None:
        super().__init__((source, stream))
        self.variable = variable
        self.free = self.free - variable.free
        self.work = source.work + TYPICAL_LIST * (2 + stream.work)
        self.loops = True

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return ForEach(self.variable, *children)


class Filter(Node):
    __slots__ = ()
    strict = 1

    def __init__(self, test: Node, stream: Node) -> None:
        super().__init__((test, stream))

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Filter(*children)


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    """A function is handed its parameters and what else its body reads, and can see nothing more.

    Its arguments are therefore a complete key, which is why one that is `memoised` can never be stale.
    """

    hint: str
    parameters: tuple[Var, ...]
    body: Node
    note: str = ""
    memoised: bool = False
    reads: frozenset[Var] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "reads", self.body.free.difference(self.parameters))

    def with_body(self, body: Node, *, memoised: bool = False) -> Self:
        return type(self)(self.hint, self.parameters, body, self.note, memoised)


class Call(Node):
    __slots__ = ("function",)

    def __init__(self, function: Function, arguments: Sequence[Node] = ()) -> None:
        body = function.body
        super().__init__(arguments, body.shape)
        self.function = function
        self.free |= function.reads
        self.work += _CALL_WORK + body.work
        self.charges |= body.charges
        self.loops |= body.loops

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Call(self.function, children)


def is_atom(node: Node) -> bool:
    return isinstance(node, Const | Var)


def charged(steps: int, body: Node) -> Node:
    if isinstance(body, Charge):
        steps, body = steps + body.steps, body.body
    return Charge(steps, body) if steps else body


def uncharged(node: Node) -> tuple[int, Node]:
    return (node.steps, node.body) if isinstance(node, Charge) else (0, node)


def bind_live(bindings: Sequence[tuple[Var, Node]], body: Node) -> Node:
    """A `Bind` of those that are needed: by the body, by a later one, or for their steps."""
    needed, kept = set(body.free), []
    for variable, value in reversed(bindings):
        if variable in needed or value.charges:
            kept.append((variable, value))
            needed |= value.free
    return Bind(kept[::-1], body) if kept else body


def descendants(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)


def callees(body: Node) -> list[Function]:
    return [node.function for node in descendants(body) if isinstance(node, Call)]


def in_call_order(entries: Sequence[Function]) -> list[Function]:
    """The entries and all they reach, callees first. It does not recurse, as calls may nest as deep as bodies do."""
    ordered: dict[Function, None] = {}
    waiting = [(entry, False) for entry in reversed(entries)]
    while waiting:
        function, ready = waiting.pop()
        if ready:
            ordered[function] = None
        elif function not in ordered:
            waiting.append((function, True))
            waiting += ((callee, False) for callee in reversed(callees(function.body)))
    return list(ordered)

"""The IR's nodes. Each is immutable, and derives its type, free variables and estimated work from its children.

Only `Charge` and `BulkCharge` count steps. A pass may therefore rewrite values freely, and the step count stays right
as long as the pass keeps the charges.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, reduce
from typing import ClassVar, Self, TypeGuard

from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.types import Type

_NOTHING: frozenset[Var] = frozenset()
TYPICAL_LIST = 5  # the items that a loop is assumed to visit
_CALL_WORK = 4


class Node:
    __slots__ = ("charges", "children", "depth", "free", "loops", "size", "type", "work")
    # How many of the leading children are always evaluated, exactly once. None means all of them.
    strict: ClassVar[int | None] = None

    def __init__(self, children: Sequence[Node], type_: Type) -> None:
        self.children = tuple(children)
        self.type = type_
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
        self.work: int = work  # an estimate of the simple operations run, for a typical position
        self.depth: int = depth + 1
        self.charges: bool = charges  # whether evaluating it may count steps
        self.loops: bool = loops

    def rebuilt(self, children: Sequence[Node]) -> Node:
        """The same node with other children."""
        return self


class Const(Node):
    __slots__ = ("value",)

    def __init__(self, value: float, type_: Type = t.NUMBER) -> None:
        super().__init__((), type_)
        self.value = float(value) if type_ is t.NUMBER else value
        self.work = 0


class Slot(Node):
    """A number that is given when the code is linked, so that a tuner compiles a bot once. No pass knows its value."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        super().__init__((), t.NUMBER)
        self.index, self.work = index, 0


class Var(Node):
    """A variable, compared by identity. `hint` and `note` label it in generated code, so they never hold user text.

    A `user_controlled` variable can hold any double that the bot's author chooses.
    """

    __slots__ = ("hint", "note", "user_controlled")

    def __init__(self, hint: str, type_: Type, note: str = "", *, user_controlled: bool = False) -> None:
        super().__init__((), type_)
        self.hint, self.note, self.user_controlled = hint, note, user_controlled
        self.free = frozenset((self,))
        self.work = 0

    def fresh(self, type_: Type) -> Var:
        return Var(self.hint, type_, self.note, user_controlled=self.user_controlled)


@dataclass(frozen=True, slots=True, eq=False)
class Opcode:
    """A primitive operation, listed in `ops.py`. Calling it builds an `Op`. The last three fields describe lists."""

    name: str
    operands: tuple[Type, ...]
    result: Type
    mask: Opcode | None = None  # gives the same items as a set, from the same operands
    length: int | None = None  # if it is always the same
    short: bool = False  # testing each item is quicker than building the set of those that pass

    def __call__(self, *operands: Node) -> Op:
        return Op(self, operands)

    def matches(self, node: Node) -> TypeGuard[Op]:
        return isinstance(node, Op) and node.opcode is self

    @cache  # noqa: B019 (opcodes are never freed anyway)
    def signature(self, given: tuple[Type, ...]) -> tuple[tuple[Type, ...], Type]:
        """The operand types and the result type, with `T` inferred from the types of the operands given."""
        bindings = t.bindings_of_t(t.tuple_of(*self.operands), t.tuple_of(*given))
        inferred = reduce(t.join, bindings, next(bindings, t.T))
        return tuple(t.instantiate(each, inferred) for each in self.operands), t.instantiate(self.result, inferred)


class Op(Node):
    __slots__ = ("opcode",)

    def __init__(self, opcode: Opcode, operands: Sequence[Node]) -> None:
        super().__init__(operands, opcode.signature(tuple(operand.type for operand in operands))[1])
        self.opcode = opcode

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Op(self.opcode, children)


class Operator(Enum):
    """A binary operator on doubles. Its value is its spelling in the bot language."""

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"  # gives 0 if the divisor is 0
    MIN = "min"  # `MIN` and `MAX` give the left operand unless the right is strictly better, which matters for NaN
    MAX = "max"


SELECTIONS = (Operator.MIN, Operator.MAX)


class Chain(Node):
    """A left fold, with an operator between each two operands. It is flat, so a long sum does not make a deep tree."""

    __slots__ = ("operators",)

    def __init__(self, operands: Sequence[Node], operators: Sequence[Operator]) -> None:
        selects = all(operator in SELECTIONS for operator in operators)
        super().__init__(operands, reduce(t.join, (operand.type for operand in operands)) if selects else t.NUMBER)
        self.operators = tuple(operators)
        self.work += len(operators) * (1 + selects) - 1

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Chain(children, self.operators)


class If(Node):
    __slots__ = ()
    strict = 1

    def __init__(self, test: Node, then: Node, otherwise: Node) -> None:
        super().__init__((test, then, otherwise), t.join(then.type, otherwise.type))
        self.work -= min(then.work, otherwise.work)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return If(*children)


class Logic(Node):
    """A short-circuiting `and` or `or` of `BOOL` operands."""

    __slots__ = ("is_and",)
    strict = 1

    def __init__(self, operands: Sequence[Node], *, is_and: bool) -> None:
        super().__init__(operands, t.BOOL)
        self.is_and = is_and

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Logic(children, is_and=self.is_and)


class Charge(Node):
    """Adds `steps` to the step count, and evaluates `body`."""

    __slots__ = ("body", "steps")

    def __init__(self, steps: int, body: Node) -> None:
        super().__init__((body,), body.type)
        self.steps, self.body = steps, body
        self.charges, self.work = True, body.work

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Charge(self.steps, *children)


class BulkCharge(Node):
    """Adds `steps * times` to the step count, and evaluates `body`."""

    __slots__ = ("steps",)

    def __init__(self, steps: int, times: Node, body: Node) -> None:
        super().__init__((times, body), body.type)
        self.steps = steps
        self.charges = True

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return BulkCharge(self.steps, *children)


class Bind(Node):
    """Binds variables in order. Each is visible to the later values and to the body."""

    __slots__ = ("variables",)

    def __init__(self, bindings: Sequence[tuple[Var, Node]], body: Node) -> None:
        super().__init__([*(value for _, value in bindings), body], body.type)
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

    def __init__(self, items: Sequence[Node]) -> None:
        super().__init__(items, t.tuple_of(*(item.type for item in items)))

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Tuple(children)


class Unpack(Node):
    """Binds a variable to each result of a call, and evaluates `body`."""

    __slots__ = ("variables",)

    def __init__(self, variables: Sequence[Var], call: Node, body: Node) -> None:
        super().__init__((call, body), body.type)
        self.variables = tuple(variables)
        self.free = self.free.difference(variables)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Unpack(self.variables, *children)


class Reduction(Enum):
    """Each gives 0 for an empty stream. Its value is its spelling in the bot language."""

    SUM = "sum"
    AVG = "avg"
    MIN = "min"
    MAX = "max"
    ANY = "any"  # stops the loops at the first true value


class Reduce(Node):
    """Combines, in order, the numbers that a nest of `ForEach` and `Filter` yields."""

    __slots__ = ("reduction",)

    def __init__(self, reduction: Reduction, stream: Node) -> None:
        super().__init__((stream,), t.BOOL if reduction is Reduction.ANY else t.NUMBER)
        self.reduction = reduction

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Reduce(self.reduction, *children)


class ForEach(Node):
    """Yields what `stream` yields for each item of the list `source`. A number is a stream that yields itself."""

    __slots__ = ("variable",)
    strict = 1

    def __init__(self, variable: Var, source: Node, stream: Node) -> None:
        super().__init__((source, stream), t.STREAM)
        self.variable = variable
        self.free = self.free - variable.free
        self.work = source.work + TYPICAL_LIST * (2 + stream.work)
        self.loops = True

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return ForEach(self.variable, *children)


class Filter(Node):
    """Yields what `stream` yields if `test` is true, and otherwise nothing."""

    __slots__ = ()
    strict = 1

    def __init__(self, test: Node, stream: Node) -> None:
        super().__init__((test, stream), t.STREAM)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Filter(*children)


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    """A pure function of its parameters and of `reads`, the other variables that its body uses.

    Callers pass both, so the arguments are a complete cache key, and a `memoised` result is never stale.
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
        super().__init__(arguments, body.type)
        self.function = function
        self.free |= function.reads
        self.work += _CALL_WORK + body.work
        self.charges |= body.charges
        self.loops |= body.loops

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Call(self.function, children)


def is_atom(node: Node) -> bool:
    return isinstance(node, Const | Slot | Var)


def charged(steps: int, body: Node) -> Node:
    if isinstance(body, Charge):
        steps, body = steps + body.steps, body.body
    return Charge(steps, body) if steps else body


def uncharged(node: Node) -> tuple[int, Node]:
    """Splits the outermost fixed charge from a node."""
    return (node.steps, node.body) if isinstance(node, Charge) else (0, node)


def bind_live(bindings: Sequence[tuple[Var, Node]], body: Node) -> Node:
    """Like `Bind`, but drops each binding that nothing reads and that charges no steps."""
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
    """The entries and all that they call, callees first. It is iterative, because call chains can be very deep."""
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

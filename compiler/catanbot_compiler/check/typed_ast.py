"""The typed AST, in which names are resolved and kinds are known. The checker builds it; later stages read it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from catanbot_compiler.language.builtins import BOARD_LISTS, FIELD_LISTS, Items
from catanbot_compiler.language.kinds import Kind


@dataclass(frozen=True, slots=True, eq=False)
class Variable:
    """One let, parameter, walk variable or part value. Two with the same name are still different."""

    name: str
    kind: Kind


@dataclass(frozen=True, slots=True, eq=False)
class Expression:
    """`start` and `end` are offsets into the text that holds it, the bot's or the library's, brackets included."""

    kind: Kind
    start: int
    end: int


@dataclass(frozen=True, slots=True, eq=False)
class Number(Expression):
    value: float


@dataclass(frozen=True, slots=True, eq=False)
class Local(Expression):
    variable: Variable


@dataclass(frozen=True, slots=True, eq=False)
class BoardName(Expression):
    """`me`, `nobody`, `game`, a resource or one of the eight lists."""

    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Field(Expression):
    subject: Expression
    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Index(Expression):
    subject: Expression
    resource: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Negation(Expression):
    """A run of `times` unary minuses."""

    operand: Expression
    times: int


@dataclass(frozen=True, slots=True, eq=False)
class Arithmetic(Expression):
    """A flat run of `+ -` or of `* /`; `operators[i]` stands between `operands[i]` and `operands[i + 1]`."""

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Comparison(Expression):
    operator: str
    left: Expression
    right: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Primitive(Expression):
    """`if and or not min max abs floor ceil round sqrt clamp roads_to`, where the bot has not replaced it."""

    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Call(Expression):
    """A call of `Program.functions[name]`, charged in full."""

    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True, eq=False)
class BuiltInValue(Expression):
    """A built-in value that uses nothing the bot has replaced, and so costs a flat price. It calls `name`."""

    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Clause:
    """`variable in source where test`. The source is a `BoardName` or a `Field`, of kind `LIST`."""

    variable: Variable
    source: Expression
    test: Expression | None
    offset: int  # of its variable


@dataclass(frozen=True, slots=True, eq=False)
class Walk(Expression):
    """`sum min max avg count any all`. A `count` written without a body has the number 1."""

    name: str
    clauses: tuple[Clause, ...]
    body: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    name: str
    parameters: tuple[Variable, ...]
    body: Expression
    from_library: bool
    offset: int  # of its name


@dataclass(frozen=True, slots=True, eq=False)
class Let:
    variable: Variable
    body: Expression
    offset: int  # of its name


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """The score or a decision's formula. `lets` are those that it uses, directly or indirectly, in text order."""

    name: str
    values: tuple[Variable, ...]  # all that this part offers, as `default`, `give` and `get`
    lets: tuple[Let, ...]
    body: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Program:
    """`functions` holds all of the bot's own and the library functions that the bot reaches, callees first."""

    functions: Mapping[str, Function]
    lets: tuple[Let, ...]
    parts: Mapping[str, Part]


@dataclass(frozen=True, slots=True)
class Analysis:
    """The front end's result for an accepted bot."""

    text: str  # normalised
    hash: str
    program: Program
    max_steps: int
    least_steps: int  # that the score can take on the usual board with four seats
    short_names: Mapping[str, str]


def children(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Field(subject=inner) | Negation(operand=inner):
            return (inner,)
        case Index():
            return (expression.subject, expression.resource)
        case Comparison():
            return (expression.left, expression.right)
        case Arithmetic(operands=inners) | Primitive(arguments=inners) | Call(arguments=inners):
            return inners
        case Walk():
            heads = (head for clause in expression.clauses for head in (clause.source, clause.test) if head)
            return (*heads, expression.body)
    return ()


def descendants(expression: Expression) -> Iterator[Expression]:
    """The expression and all its subexpressions, in no set order."""
    waiting = [expression]
    while waiting:
        yield (inner := waiting.pop())
        waiting += children(inner)


def holder_of(cards: Expression) -> Expression | None:
    """The seat, if the expression is a seat's `hand` or `dev`. Other seats see only the totals of those."""
    if isinstance(cards, Field) and cards.subject.kind is Kind.SEAT and cards.name in ("hand", "dev"):
        return cards.subject
    return None


def items_of(source: Expression) -> Items:
    """The kind and greatest number of the items of an expression of kind `LIST`."""
    if isinstance(source, Field):
        return FIELD_LISTS[source.subject.kind][source.name]
    assert isinstance(source, BoardName), "nothing else can be a list"
    return BOARD_LISTS[source.name]

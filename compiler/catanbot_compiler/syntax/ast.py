"""The abstract syntax tree, with names unresolved. A run of operators or suffixes is one flat node."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from catanbot_compiler.language.builtins import SCORE


@dataclass(frozen=True, slots=True)
class Node:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Number(Node):
    value: float


@dataclass(frozen=True, slots=True)
class Name(Node):
    text: str


@dataclass(frozen=True, slots=True)
class Group(Node):
    inner: Expression


@dataclass(frozen=True, slots=True)
class Subscript(Node):
    """`[resource]`"""

    resource: Expression


@dataclass(frozen=True, slots=True)
class Access(Node):
    """A value and the run of `.field` and `[resource]` after it."""

    subject: Expression
    suffixes: tuple[Name | Subscript, ...]


@dataclass(frozen=True, slots=True)
class Negation(Node):
    operand: Expression
    times: int


@dataclass(frozen=True, slots=True)
class Arithmetic(Node):
    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Comparison(Node):
    operator: str
    left: Expression
    right: Expression


@dataclass(frozen=True, slots=True)
class Call(Node):
    name: Name
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Clause:
    variable: Name
    source: Expression
    test: Expression | None


@dataclass(frozen=True, slots=True)
class Walk(Node):
    name: Name
    clauses: tuple[Clause, ...]
    body: Expression | None


Expression = Number | Name | Group | Access | Negation | Arithmetic | Comparison | Call | Walk


@dataclass(frozen=True, slots=True)
class Let:
    name: Name
    body: Expression


@dataclass(frozen=True, slots=True)
class Parameter:
    name: Name
    kind: Name | None


@dataclass(frozen=True, slots=True)
class Function:
    name: Name
    parameters: tuple[Parameter, ...]
    body: Expression


@dataclass(frozen=True, slots=True)
class Part:
    label: Name | None
    body: Expression

    @property
    def name(self) -> Name:
        """The label. A bare expression is the score, and gets an empty label at its first character."""
        return self.label or Name(self.body.start, self.body.start, SCORE)


Statement = Let | Function | Part


@dataclass(frozen=True)
class Bot:
    """`code` is the text that the offsets refer to, with its notes blanked out."""

    code: str
    statements: tuple[Statement, ...]

    @cached_property
    def lets(self) -> tuple[Let, ...]:
        return tuple(statement for statement in self.statements if isinstance(statement, Let))

    @cached_property
    def functions(self) -> tuple[Function, ...]:
        return tuple(statement for statement in self.statements if isinstance(statement, Function))

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(statement for statement in self.statements if isinstance(statement, Part))

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """The clauses of every walk in the bot, at any depth."""
        nodes = (node for statement in self.statements for node in descendants(statement.body))
        return tuple(clause for node in nodes if isinstance(node, Walk) for clause in node.clauses)


def children(node: Expression) -> tuple[Expression, ...]:
    match node:
        case Number() | Name():
            return ()
        case Group(inner=inner) | Negation(operand=inner):
            return (inner,)
        case Access():
            return (node.subject, *(suffix.resource for suffix in node.suffixes if isinstance(suffix, Subscript)))
        case Arithmetic(operands=inners) | Call(arguments=inners):
            return inners
        case Comparison():
            return (node.left, node.right)
        case Walk():
            heads = [head for clause in node.clauses for head in (clause.source, clause.test)]
            return tuple(inner for inner in (*heads, node.body) if inner)


def descendants(root: Expression) -> Iterator[Expression]:
    """The expression and all inside it, in text order."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(children(node)))


def unbracketed(node: Expression) -> Expression:
    while isinstance(node, Group):
        node = node.inner
    return node

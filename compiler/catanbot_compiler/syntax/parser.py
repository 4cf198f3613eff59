"""Parses code with `grammar.peg` and builds the AST. Each function converts the grammar rule of its name."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files

from parsimonious import Grammar, ParseError
from parsimonious.nodes import Node

from catanbot_compiler.diagnostics.errors import CompileAbort
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.errors.diagnose import diagnose


def parse(code: str) -> ast.Bot:
    """Parses code that `source.scan` has returned, or raises `CompileAbort`."""
    try:
        _, statements, _ = _grammar().parse(code)
    except ParseError as error:
        raise CompileAbort(diagnose(code, error.pos)) from None
    return ast.Bot(code, tuple(_statement(statement) for statement, _ in statements))


@cache
def _grammar() -> Grammar:
    return Grammar(files(__package__).joinpath("grammar.peg").read_text("utf-8"))


def _statement(node: Node) -> ast.Statement:
    (choice,) = node
    match choice.expr_name:
        case "let":
            _, name, _, body = choice
            return ast.Let(_name(name), _expression(body))
        case "function":
            _, name, brackets, _, body = choice
            parameters = (_parameter(item) for _, inside, _ in brackets for each in inside for item in _items(each))
            return ast.Function(_name(name), tuple(parameters), _expression(body))
        case "part":
            label, _, body = choice
            return ast.Part(_name(label), _expression(body))
    return ast.Part(None, _expression(choice))


def _parameter(node: Node) -> ast.Parameter:
    name, annotation = node
    return ast.Parameter(_name(name), next((_name(kind) for _, kind in annotation), None))


def _expression(node: Node) -> ast.Expression:
    first, comparison = node.children
    left = _sum(first)
    if not comparison.children:
        return left
    ((operator, second),) = comparison
    right = _sum(second)
    return ast.Comparison(left.start, right.end, _token(operator), left, right)


def _sum(node: Node) -> ast.Expression:
    return _run(node, _product)


def _product(node: Node) -> ast.Expression:
    return _run(node, _operand)


def _run(node: Node, read: Callable[[Node], ast.Expression]) -> ast.Expression:
    first, rest = node.children
    if not rest.children:
        return read(first)
    operands = tuple(map(read, _items(node)))
    operators = tuple(_token(operator) for operator, _ in rest)
    return ast.Arithmetic(operands[0].start, operands[-1].end, operands, operators)


def _operand(node: Node) -> ast.Expression:
    minuses, primary, trail = node.children
    value = _primary(primary)
    if trail.children:
        suffixes = tuple(map(_suffix, trail))
        value = ast.Access(value.start, suffixes[-1].end, value, suffixes)
    if minuses.end > minuses.start:
        value = ast.Negation(minuses.start, value.end, value, minuses.text.count("-"))
    return value


def _suffix(node: Node) -> ast.Name | ast.Subscript:
    _, (choice,) = node
    if choice.expr_name == "field":
        _, name = choice
        return _name(name)
    _, resource, close = choice
    return ast.Subscript(choice.start, close.start + 1, _expression(resource))


def _primary(node: Node) -> ast.Expression:
    (choice,) = node.children
    return _PRIMARIES[choice.expr_name](choice)


def _number(node: Node) -> ast.Number:
    digits = _token(node)
    value = float(digits)
    if math.isinf(value):
        raise CompileAbort(diagnose(node.full_text, node.start))
    return ast.Number(node.start, node.start + len(digits), value)


def _name(node: Node) -> ast.Name:
    text = _token(node)
    return ast.Name(node.start, node.start + len(text), text)


def _group(node: Node) -> ast.Group:
    _, inner, close = node
    return ast.Group(node.start, close.start + 1, _expression(inner))


def _call(node: Node) -> ast.Call:
    name, _, inside, close = node
    arguments = tuple(_expression(item) for each in inside for item in _items(each))
    return ast.Call(node.start, close.start + 1, _name(name), arguments)


def _count(node: Node) -> ast.Walk:
    name, _, clauses, body, close = node
    return ast.Walk(node.start, close.start + 1, _name(name), _clauses(clauses), _optional(body))


def _walk(node: Node) -> ast.Walk:
    name, _, clauses, _, body, close = node
    return ast.Walk(node.start, close.start + 1, _name(name), _clauses(clauses), _expression(body))


def _clauses(node: Node) -> tuple[ast.Clause, ...]:
    return tuple(ast.Clause(_name(name), _expression(over), _optional(test)) for name, _, over, test in _items(node))


def _optional(node: Node) -> ast.Expression | None:
    """Reads `(TOKEN expression)?`."""
    return next((_expression(expression) for _, expression in node), None)


def _items(node: Node) -> Iterator[Node]:
    """The items of `item (TOKEN item)*`."""
    first, rest = node
    yield first
    for _, item in rest:
        yield item


def _token(node: Node) -> str:
    return node.text.rstrip()


_PRIMARIES: dict[str, Callable[[Node], ast.Expression]] = {
    "NUMBER": _number,
    "PLAIN_NAME": _name,
    "group": _group,
    "count": _count,
    "walk": _walk,
    "call": _call,
}

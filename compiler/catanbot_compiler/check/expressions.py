"""Resolves names and infers kinds in one statement's body.

The checker records an error and carries on. The wrong expression, and each one around it, gets the kind `ERROR`,
which is accepted everywhere, so one mistake gives one message.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.errors import calls, names, type_errors
from catanbot_compiler.check.errors.context import CheckContext
from catanbot_compiler.check.functions import declared_kind
from catanbot_compiler.check.typed_ast import items_of
from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.language.builtins import (
    BOARD_NAMES,
    COMPARABLE,
    FIELDS,
    INDEXABLE,
    PARTS,
    PRIMITIVES,
    SCORE,
    WALKS,
)
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast


class Callee(NamedTuple):
    """What checking a function has shown, beyond its declaration."""

    result: Kind
    is_built_in_value: bool


class ExpressionChecker:
    def __init__(
        self, context: CheckContext, visible: Iterable[typed_ast.Variable], callee: Callable[[ast.Function], Callee]
    ) -> None:
        self._context = context
        self._callee = callee
        self._scope = {variable.name: variable for variable in visible}
        self.variables_read: set[typed_ast.Variable] = set()
        if isinstance(context.statement, ast.Part):
            values = PARTS.get(context.statement.name.text, {})
            context.rivals.update(self._scope[name] for name, kind in values.items() if kind is Kind.SEAT)

    def number(self, node: ast.Expression, user: str) -> typed_ast.Expression:
        """Checks an expression that must be a number. `user` names what needs the number, for the message."""
        value = self._infer(node)
        if value.kind is Kind.NUMBER or value.kind is Kind.ERROR:
            return value
        return self._refuse(node, type_errors.not_a_number(self._context, node, value, user))

    def value(self, node: ast.Expression) -> typed_ast.Expression:
        """Checks an expression that may be of any kind but a list."""
        value = self._infer(node)
        if value.kind is Kind.LIST:
            return self._refuse(node, type_errors.list_as_value(self._context, node, value))
        return value

    def _infer(self, node: ast.Expression) -> typed_ast.Expression:
        match node:
            case ast.Number():
                return typed_ast.Number(Kind.NUMBER, node.start, node.end, node.value)
            case ast.Name():
                return self._name(node)
            case ast.Access():
                return self._access(node)
            case ast.Arithmetic():
                return self._arithmetic(node)
            case ast.Call():
                return self._call(node)
            case ast.Comparison():
                return self._comparison(node)
            case ast.Walk():
                return self._walk(node)
            case ast.Group():
                return replace(self._infer(node.inner), start=node.start, end=node.end)
            case ast.Negation():
                operand = self.number(node.operand, "-")
                return typed_ast.Negation(operand.kind, node.start, node.end, operand, node.times)

    def _name(self, node: ast.Name) -> typed_ast.Expression:
        if variable := self._scope.get(node.text):
            self.variables_read.add(variable)
            return typed_ast.Local(variable.kind, node.start, node.end, variable)
        if kind := BOARD_NAMES.get(node.text):
            return typed_ast.BoardName(kind, node.start, node.end, node.text)
        if function := self._context.functions.named(node.text):
            return self._function_call(ast.Call(node.start, node.end, node, ()), function)
        if node.text in PRIMITIVES:
            return self._primitive(ast.Call(node.start, node.end, node, ()))
        return self._refuse(node, names.unknown_name(self._context, node, self._scope))

    def _access(self, node: ast.Access) -> typed_ast.Expression:
        value = self._infer(node.subject)
        for suffix in node.suffixes:
            value = self._field(value, suffix) if isinstance(suffix, ast.Name) else self._index(value, suffix)
        return value

    def _field(self, subject: typed_ast.Expression, field: ast.Name) -> typed_ast.Expression:
        if subject.kind is Kind.ERROR:
            return subject
        if subject.kind not in FIELDS:
            return self._refuse(field, type_errors.has_no_fields(self._context, subject, field))
        if field.text not in FIELDS[subject.kind]:
            return self._refuse(field, names.unknown_field(self._context, subject, field))
        if field.text != "total" and self._context.is_hidden(subject):
            return self._refuse(field, type_errors.hidden_count(self._context, subject, field))
        return typed_ast.Field(FIELDS[subject.kind][field.text], subject.start, field.end, subject, field.text)

    def _index(self, subject: typed_ast.Expression, subscript: ast.Subscript) -> typed_ast.Expression:
        if subject.kind not in INDEXABLE and subject.kind is not Kind.ERROR:
            subject = self._refuse(subscript, type_errors.not_indexable(self._context, subject, subscript))
        resource = self._infer(subscript.resource)
        if subject.kind is Kind.ERROR or resource.kind is Kind.ERROR:
            return _error_node(subscript)
        if resource.kind is not Kind.RESOURCE:
            return self._refuse(subscript, type_errors.not_a_resource(self._context, subscript.resource, resource))
        if self._context.is_hidden(subject):
            return self._refuse(subscript, type_errors.hidden_count(self._context, subject, subscript))
        return typed_ast.Index(Kind.NUMBER, subject.start, subscript.end, subject, resource)

    def _arithmetic(self, node: ast.Arithmetic) -> typed_ast.Expression:
        operands = tuple(map(self.number, node.operands, (node.operators[0], *node.operators)))
        kind = _unless_error(Kind.NUMBER, operands)
        return typed_ast.Arithmetic(kind, node.start, node.end, operands, node.operators)

    def _comparison(self, node: ast.Comparison) -> typed_ast.Expression:
        if node.operator in ("==", "!="):
            left, right = self._comparable(node.left), self._comparable(node.right)
            if _disagree(left, right):
                return self._refuse(node, type_errors.unlike_comparison(self._context, node, left, right))
        else:
            left, right = self.number(node.left, node.operator), self.number(node.right, node.operator)
        kind = _unless_error(Kind.NUMBER, (left, right))
        return typed_ast.Comparison(kind, node.start, node.end, node.operator, left, right)

    def _comparable(self, node: ast.Expression) -> typed_ast.Expression:
        value = self.value(node)
        if value.kind in COMPARABLE or value.kind is Kind.ERROR:
            return value
        return self._refuse(node, type_errors.not_comparable(self._context, node, value))

    def _call(self, node: ast.Call) -> typed_ast.Expression:
        if function := self._context.functions.called(node.name.text):
            return self._function_call(node, function)
        if node.name.text in PRIMITIVES:
            return self._primitive(node)
        if node.name.text in WALKS:
            return self._refuse(node, calls.walk_without_list(self._context, node))
        return self._refuse_call(node, names.unknown_function(self._context, node, self._scope))

    def _function_call(self, node: ast.Call, function: ast.Function) -> typed_ast.Expression:
        callee = self._callee(function)
        if len(node.arguments) != len(function.parameters):
            return self._refuse_call(node, calls.function_arity(self._context, node, function))
        if callee.is_built_in_value:
            return typed_ast.BuiltInValue(callee.result, node.start, node.end, function.name.text)
        pairs = zip(node.arguments, function.parameters, strict=True)
        arguments = tuple(self._argument(argument, function, parameter) for argument, parameter in pairs)
        kind = _unless_error(callee.result, arguments)
        return typed_ast.Call(kind, node.start, node.end, function.name.text, arguments)

    def _argument(self, node: ast.Expression, function: ast.Function, parameter: ast.Parameter) -> typed_ast.Expression:
        value, needed = self._infer(node), declared_kind(parameter)
        if value.kind is needed or Kind.ERROR in (value.kind, needed):
            return value
        return self._refuse(node, type_errors.wrong_argument(self._context, node, value, function, parameter))

    def _primitive(self, node: ast.Call) -> typed_ast.Expression:
        name = node.name.text
        if not PRIMITIVES[name].accepts(len(node.arguments)):
            return self._refuse_call(node, calls.primitive_arity(self._context, node))
        if name == "if":
            return self._if(node)
        if PRIMITIVES[name].kinds:
            return self._primitive_of_kinds(node, PRIMITIVES[name].kinds)
        arguments = tuple(self.number(argument, name) for argument in node.arguments)
        return typed_ast.Primitive(_unless_error(Kind.NUMBER, arguments), node.start, node.end, name, arguments)

    def _primitive_of_kinds(self, node: ast.Call, kinds: tuple[Kind, ...]) -> typed_ast.Expression:
        arguments = list(map(self._infer, node.arguments))
        if tuple(argument.kind for argument in reversed(arguments)) == kinds:
            return self._refuse(node, type_errors.swapped_arguments(self._context, node))
        for place, (value, needed) in enumerate(zip(arguments, kinds, strict=True)):
            if value.kind not in (needed, Kind.ERROR):
                error = type_errors.wrong_operand(self._context, node, place, value)
                arguments[place] = self._refuse(node.arguments[place], error)
        kind = _unless_error(Kind.NUMBER, arguments)
        return typed_ast.Primitive(kind, node.start, node.end, node.name.text, tuple(arguments))

    def _if(self, node: ast.Call) -> typed_ast.Expression:
        test, first, second = node.arguments
        arguments = self.number(test, "the test of an if"), self.value(first), self.value(second)
        _, when_true, when_false = arguments
        if _disagree(when_true, when_false):
            return self._refuse(node, type_errors.unlike_branches(self._context, second, when_true, when_false))
        return typed_ast.Primitive(_unless_error(when_true.kind, arguments), node.start, node.end, "if", arguments)

    def _walk(self, node: ast.Walk) -> typed_ast.Expression:
        outer = self._scope
        self._scope = dict(outer)
        clauses = tuple(map(self._clause, node.clauses))
        if node.body:
            body = self.number(node.body, f"the body of {node.name.text}")
        else:
            body = typed_ast.Number(Kind.NUMBER, node.end - 1, node.end - 1, 1.0)
        self._scope = outer
        walk = typed_ast.Walk(Kind.NUMBER, node.start, node.end, node.name.text, clauses, body)
        return _error_node(node) if _unless_error(Kind.NUMBER, typed_ast.children(walk)) is Kind.ERROR else walk

    def _clause(self, clause: ast.Clause) -> typed_ast.Clause:
        source = self._infer(clause.source)
        if source.kind is not Kind.LIST and source.kind is not Kind.ERROR:
            source = self._refuse(clause.source, type_errors.not_a_list(self._context, clause, source))
        kind = items_of(source).kind if source.kind is Kind.LIST else Kind.ERROR
        variable = self._scope[clause.variable.text] = typed_ast.Variable(clause.variable.text, kind)
        statement = self._context.statement
        is_decision = isinstance(statement, ast.Part) and statement.name.text != SCORE
        if is_decision and isinstance(source, typed_ast.BoardName) and source.name == "rivals":
            self._context.rivals.add(variable)
        test = self.number(clause.test, "where") if clause.test else None
        return typed_ast.Clause(variable, source, test, clause.variable.start)

    def _refuse(self, node: ast.Node, diagnostic: Diagnostic) -> typed_ast.Expression:
        self._context.diagnostics.append(diagnostic)
        return _error_node(node)

    def _refuse_call(self, node: ast.Call, diagnostic: Diagnostic) -> typed_ast.Expression:
        """The arguments' expected kinds are unknown, but the arguments may have errors of their own."""
        for argument in node.arguments:
            self._infer(argument)
        return self._refuse(node, diagnostic)


def _error_node(node: ast.Node) -> typed_ast.Expression:
    return typed_ast.Expression(Kind.ERROR, node.start, node.end)


def _unless_error(kind: Kind, operands: Iterable[typed_ast.Expression]) -> Kind:
    return Kind.ERROR if any(operand.kind is Kind.ERROR for operand in operands) else kind


def _disagree(first: typed_ast.Expression, second: typed_ast.Expression) -> bool:
    return first.kind is not second.kind and Kind.ERROR not in (first.kind, second.kind)

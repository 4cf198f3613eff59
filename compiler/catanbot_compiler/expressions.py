"""Names and kinds within one statement's body.

A mistake is recorded and checking goes on. The expression at fault, and each one around it, takes the kind
`FAULTY`, which is acceptable everywhere, so one mistake gives one refusal.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from catanbot_compiler import checked, syntax
from catanbot_compiler.errors import Fault
from catanbot_compiler.functions import declared_kind
from catanbot_compiler.kinds import Kind
from catanbot_compiler.lists import items_of
from catanbot_compiler.refusals import calls, mismatches, names
from catanbot_compiler.refusals.site import Site
from catanbot_compiler.vocabulary import BOARD_NAMES, COMPARABLE, FIELDS, INDEXABLE, PRIMITIVES, WALKS


class Callee(NamedTuple):
    """What a call needs to know of a function beyond its declaration."""

    result: Kind
    is_built_in_value: bool


class ExpressionChecker:
    def __init__(
        self, site: Site, visible: Iterable[checked.Variable], callee: Callable[[syntax.Function], Callee]
    ) -> None:
        self._site = site
        self._callee = callee
        self._scope = {variable.name: variable for variable in visible}
        self.variables_read: set[checked.Variable] = set()

    def number(self, node: syntax.Expression, user: str) -> checked.Expression:
        """An expression that must be a number. `user` names what needs it, for the refusal."""
        value = self._infer(node)
        if value.kind is Kind.NUMBER or value.kind is Kind.FAULTY:
            return value
        return self._refuse(node, mismatches.not_a_number(self._site, node, value, user))

    def value(self, node: syntax.Expression) -> checked.Expression:
        """An expression of any kind but a list."""
        value = self._infer(node)
        if value.kind is Kind.LIST:
            return self._refuse(node, mismatches.list_as_value(self._site, node, value))
        return value

    def _infer(self, node: syntax.Expression) -> checked.Expression:
        match node:
            case syntax.Number():
                return checked.Number(Kind.NUMBER, node.start, node.end, node.value)
            case syntax.Name():
                return self._name(node)
            case syntax.Access():
                return self._access(node)
            case syntax.Arithmetic():
                return self._arithmetic(node)
            case syntax.Call():
                return self._call(node)
            case syntax.Comparison():
                return self._comparison(node)
            case syntax.Walk():
                return self._walk(node)
            case syntax.Group():
                return replace(self._infer(node.inner), start=node.start, end=node.end)
            case syntax.Negation():
                operand = self.number(node.operand, "-")
                return checked.Negation(operand.kind, node.start, node.end, operand, node.times)

    def _name(self, node: syntax.Name) -> checked.Expression:
        if variable := self._scope.get(node.text):
            self.variables_read.add(variable)
            return checked.Local(variable.kind, node.start, node.end, variable)
        if kind := BOARD_NAMES.get(node.text):
            return checked.BoardName(kind, node.start, node.end, node.text)
        if function := self._site.functions.named(node.text):
            return self._function_call(syntax.Call(node.start, node.end, node, ()), function)
        if node.text in PRIMITIVES:
            return self._primitive(syntax.Call(node.start, node.end, node, ()))
        return self._refuse(node, names.unknown_name(self._site, node, self._scope))

    def _access(self, node: syntax.Access) -> checked.Expression:
        value = self._infer(node.subject)
        for suffix in node.suffixes:
            value = self._field(value, suffix) if isinstance(suffix, syntax.Name) else self._index(value, suffix)
        return value

    def _field(self, subject: checked.Expression, field: syntax.Name) -> checked.Expression:
        if subject.kind is Kind.FAULTY:
            return subject
        if subject.kind not in FIELDS:
            return self._refuse(field, mismatches.has_no_fields(self._site, subject, field))
        if field.text not in FIELDS[subject.kind]:
            return self._refuse(field, names.unknown_field(self._site, subject, field))
        return checked.Field(FIELDS[subject.kind][field.text], subject.start, field.end, subject, field.text)

    def _index(self, subject: checked.Expression, subscript: syntax.Subscript) -> checked.Expression:
        if subject.kind not in INDEXABLE and subject.kind is not Kind.FAULTY:
            subject = self._refuse(subscript, mismatches.not_indexable(self._site, subject, subscript))
        resource = self._infer(subscript.resource)
        if subject.kind is Kind.FAULTY or resource.kind is Kind.FAULTY:
            return _faulty(subscript)
        if resource.kind is not Kind.RESOURCE:
            return self._refuse(subscript, mismatches.not_a_resource(self._site, subscript.resource, resource))
        return checked.Index(Kind.NUMBER, subject.start, subscript.end, subject, resource)

    def _arithmetic(self, node: syntax.Arithmetic) -> checked.Expression:
        operands = tuple(map(self.number, node.operands, (node.operators[0], *node.operators)))
        return checked.Arithmetic(_unless_faulty(Kind.NUMBER, operands), node.start, node.end, operands, node.operators)

    def _comparison(self, node: syntax.Comparison) -> checked.Expression:
        if node.operator in ("==", "!="):
            left, right = self._comparable(node.left), self._comparable(node.right)
            if _disagree(left, right):
                return self._refuse(node, mismatches.unlike_comparison(self._site, node, left, right))
        else:
            left, right = self.number(node.left, node.operator), self.number(node.right, node.operator)
        kind = _unless_faulty(Kind.NUMBER, (left, right))
        return checked.Comparison(kind, node.start, node.end, node.operator, left, right)

    def _comparable(self, node: syntax.Expression) -> checked.Expression:
        value = self.value(node)
        if value.kind in COMPARABLE or value.kind is Kind.FAULTY:
            return value
        return self._refuse(node, mismatches.not_comparable(self._site, node, value))

    def _call(self, node: syntax.Call) -> checked.Expression:
        if function := self._site.functions.called(node.name.text):
            return self._function_call(node, function)
        if node.name.text in PRIMITIVES:
            return self._primitive(node)
        if node.name.text in WALKS:
            return self._refuse(node, calls.walk_without_list(self._site, node))
        return self._refuse_call(node, names.unknown_function(self._site, node, self._scope))

    def _function_call(self, node: syntax.Call, function: syntax.Function) -> checked.Expression:
        callee = self._callee(function)
        if len(node.arguments) != len(function.parameters):
            return self._refuse_call(node, calls.function_arity(self._site, node, function))
        if callee.is_built_in_value:
            return checked.BuiltInValue(callee.result, node.start, node.end, function.name.text)
        pairs = zip(node.arguments, function.parameters, strict=True)
        arguments = tuple(self._argument(argument, function, parameter) for argument, parameter in pairs)
        kind = _unless_faulty(callee.result, arguments)
        return checked.Call(kind, node.start, node.end, function.name.text, arguments)

    def _argument(
        self, node: syntax.Expression, function: syntax.Function, parameter: syntax.Parameter
    ) -> checked.Expression:
        value, needed = self._infer(node), declared_kind(parameter)
        if value.kind is needed or Kind.FAULTY in (value.kind, needed):
            return value
        return self._refuse(node, mismatches.wrong_argument(self._site, node, value, function, parameter))

    def _primitive(self, node: syntax.Call) -> checked.Expression:
        name = node.name.text
        if not PRIMITIVES[name].accepts(len(node.arguments)):
            return self._refuse_call(node, calls.primitive_arity(self._site, node))
        if name == "if":
            return self._if(node)
        arguments = tuple(self.number(argument, name) for argument in node.arguments)
        return checked.Primitive(_unless_faulty(Kind.NUMBER, arguments), node.start, node.end, name, arguments)

    def _if(self, node: syntax.Call) -> checked.Expression:
        test, first, second = node.arguments
        arguments = self.number(test, "the test of an if"), self.value(first), self.value(second)
        _, when_true, when_false = arguments
        if _disagree(when_true, when_false):
            return self._refuse(node, mismatches.unlike_branches(self._site, second, when_true, when_false))
        return checked.Primitive(_unless_faulty(when_true.kind, arguments), node.start, node.end, "if", arguments)

    def _walk(self, node: syntax.Walk) -> checked.Expression:
        outer = self._scope
        self._scope = dict(outer)
        clauses = tuple(map(self._clause, node.clauses))
        if node.body:
            body = self.number(node.body, f"the body of {node.name.text}")
        else:
            body = checked.Number(Kind.NUMBER, node.end - 1, node.end - 1, 1.0)
        self._scope = outer
        walk = checked.Walk(Kind.NUMBER, node.start, node.end, node.name.text, clauses, body)
        return _faulty(node) if _unless_faulty(Kind.NUMBER, checked.children(walk)) is Kind.FAULTY else walk

    def _clause(self, clause: syntax.Clause) -> checked.Clause:
        source = self._infer(clause.source)
        if source.kind is not Kind.LIST and source.kind is not Kind.FAULTY:
            source = self._refuse(clause.source, mismatches.not_a_list(self._site, clause, source))
        kind = items_of(source).kind if source.kind is Kind.LIST else Kind.FAULTY
        variable = self._scope[clause.variable.text] = checked.Variable(clause.variable.text, kind)
        return checked.Clause(variable, source, self.number(clause.test, "where") if clause.test else None)

    def _refuse(self, node: syntax.Node, fault: Fault) -> checked.Expression:
        self._site.faults.append(fault)
        return _faulty(node)

    def _refuse_call(self, node: syntax.Call, fault: Fault) -> checked.Expression:
        """Nothing is known of what the arguments should be, but they may hold mistakes of their own."""
        for argument in node.arguments:
            self._infer(argument)
        return self._refuse(node, fault)


def _faulty(node: syntax.Node) -> checked.Expression:
    return checked.Expression(Kind.FAULTY, node.start, node.end)


def _unless_faulty(kind: Kind, operands: Iterable[checked.Expression]) -> Kind:
    return Kind.FAULTY if any(operand.kind is Kind.FAULTY for operand in operands) else kind


def _disagree(first: checked.Expression, second: checked.Expression) -> bool:
    return first.kind is not second.kind and Kind.FAULTY not in (first.kind, second.kind)

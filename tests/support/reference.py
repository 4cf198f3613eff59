"""A plain tree-walking interpreter of a checked program: the meaning that generated code must match to the bit.

Its prices are written out here on purpose, and not read from the compiler.
"""

import math
import operator
import sys

from catanbot_compiler.check import typed_ast
from catanbot_compiler.language.kinds import Kind
from tests.support.reference_position import NO_RESOURCE, RESOURCES, ReferencePosition, counts

__all__ = ["ReferencePosition", "evaluate"]

LARGEST_RESULT = 1e100
# A legal bot may nest 24 functions of 16 brackets each, and every level takes a few frames here.
FRAMES_NEEDED = 20_000


def evaluate(program, table, seat, part="score", values=None):
    """The `(value, steps)` of a part for one seat of a `ReferencePosition`.

    `values` are the part's own, as plain data: `default` and `gain` floats, `give` and `get` dicts by resource name,
    `pays` a set of purchases, `partner` and `victim` a seat's number or `None`, `hex` a number, `card` a resource name.
    """
    chosen = program.parts[part]
    interpreter = _Interpreter(program, table, seat)
    given = values or {}
    scope = {each: _part_value(table, each.kind, given[each.name]) for each in chosen.values if each.name in given}
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, FRAMES_NEEDED))
    try:
        for let in chosen.lets:
            scope[let.variable] = interpreter.value(let.body, scope)
        return _made_safe(interpreter.value(chosen.body, scope)), interpreter.steps
    finally:
        sys.setrecursionlimit(limit)


def _part_value(table, kind, data):
    match kind:
        case Kind.NUMBER:
            return float(data)
        case Kind.CARDS:
            return counts(RESOURCES, data)
        case Kind.PAYS:
            return {purchase: purchase in data for purchase in ("road", "settlement", "city", "dev")}
        case Kind.SEAT:
            return table.nobody if data is None else table.seats[data]
        case Kind.HEX:
            return table.hexes[data]
    return data


def _made_safe(value):
    return 0.0 if math.isnan(value) or value == 0 else max(-LARGEST_RESULT, min(value, LARGEST_RESULT))


def _whole(rounding, x):
    # `math.floor` gives an int, which would lose the sign of a zero.
    return math.copysign(rounding(x), x) if math.isfinite(x) else x


def _total(values):
    # The built-in `sum` compensates for rounding from Python 3.12 on.
    total = 0.0
    for value in values:
        total += value
    return total


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: 0.0 if b == 0 else a / b,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}

# Python's `min` and `max` also keep the first value unless a later one is strictly less or greater.
FUNCTIONS = {
    "not": lambda x: x == 0,
    "min": min,
    "max": max,
    "abs": abs,
    "floor": lambda x: _whole(math.floor, x),
    "ceil": lambda x: _whole(math.ceil, x),
    "round": lambda x: _whole(math.floor, x + 0.5),
    "sqrt": lambda x: math.sqrt(x) if x > 0 else 0,
    "clamp": lambda x, low, high: min(max(x, low), high),
}

# Each takes the bodies lazily, so `any` and `all` stop the walk where they stop reading.
WALKS = {
    "sum": _total,
    "count": lambda bodies: sum(body != 0 for body in bodies),
    "min": lambda bodies: min(bodies, default=0),
    "max": lambda bodies: max(bodies, default=0),
    "avg": lambda bodies: _total(every) / len(every) if (every := list(bodies)) else 0,
    "any": any,
    "all": all,
}


class _Interpreter:
    def __init__(self, program, table, seat):
        self.functions = program.functions
        self.table = table
        self.board = table.board_names(seat)
        self.built_in_values = {}
        self.steps = 0

    def value(self, node, scope):
        result = RULES[type(node)](self, node, scope)
        return float(result) if node.kind is Kind.NUMBER else result

    def number(self, node, scope):
        self.steps += 1
        return node.value

    def local(self, node, scope):
        self.steps += 1
        return scope[node.variable]

    def board_name(self, node, scope):
        self.steps += 1
        return self.board[node.name]

    def field(self, node, scope):
        subject = self.value(node.subject, scope)
        if node.name == "buildable":
            return self.table.buildable(subject, self.board["me"])
        return subject[node.name] if isinstance(subject, dict) else getattr(subject, node.name)

    def index(self, node, scope):
        subject, resource = self.value(node.subject, scope), self.value(node.resource, scope)
        return 0 if resource is NO_RESOURCE else subject[resource]

    def negation(self, node, scope):
        self.steps += node.times
        value = self.value(node.operand, scope)
        return -value if node.times % 2 else value

    def arithmetic(self, node, scope):
        result = self.value(node.operands[0], scope)
        for sign, operand in zip(node.operators, node.operands[1:], strict=True):
            self.steps += 1
            result = OPERATORS[sign](result, self.value(operand, scope))
        return result

    def comparison(self, node, scope):
        self.steps += 1
        return OPERATORS[node.operator](self.value(node.left, scope), self.value(node.right, scope))

    def primitive(self, node, scope):
        self.steps += 1
        if node.name == "if":
            test, when_true, when_false = node.arguments
            return self.value(when_true if self.value(test, scope) else when_false, scope)
        if node.name in ("and", "or"):
            decisive = node.name == "or"
            for argument in node.arguments:
                if bool(self.value(argument, scope)) is decisive:
                    return decisive
            return not decisive
        function = self.table.roads_to if node.name == "roads_to" else FUNCTIONS[node.name]
        return function(*[self.value(argument, scope) for argument in node.arguments])

    def call(self, node, scope):
        self.steps += 1
        function = self.functions[node.name]
        arguments = [self.value(argument, scope) for argument in node.arguments]
        return self.value(function.body, dict(zip(function.parameters, arguments, strict=True)))

    def built_in_value(self, node, scope):
        steps = self.steps + 1
        # Cached only because a walk may name one thousands of times.
        if node.name not in self.built_in_values:
            self.built_in_values[node.name] = self.value(self.functions[node.name].body, {})
        self.steps = steps
        return self.built_in_values[node.name]

    def walk(self, node, scope):
        self.steps += 1
        return WALKS[node.name](self.bodies(node.clauses, node.body, scope))

    def bodies(self, clauses, body, scope):
        if not clauses:
            self.steps += 1
            yield self.value(body, scope)
            return
        clause = clauses[0]
        for item in self.value(clause.source, scope):
            self.steps += 1
            scope[clause.variable] = item
            if clause.test is None or self.value(clause.test, scope):
                yield from self.bodies(clauses[1:], body, scope)


RULES = {
    typed_ast.Number: _Interpreter.number,
    typed_ast.Local: _Interpreter.local,
    typed_ast.BoardName: _Interpreter.board_name,
    typed_ast.Field: _Interpreter.field,
    typed_ast.Index: _Interpreter.index,
    typed_ast.Negation: _Interpreter.negation,
    typed_ast.Arithmetic: _Interpreter.arithmetic,
    typed_ast.Comparison: _Interpreter.comparison,
    typed_ast.Primitive: _Interpreter.primitive,
    typed_ast.Call: _Interpreter.call,
    typed_ast.BuiltInValue: _Interpreter.built_in_value,
    typed_ast.Walk: _Interpreter.walk,
}

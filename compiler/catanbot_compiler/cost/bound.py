"""Computes upper bounds on steps.

A bound counts an unoptimised evaluation on the largest board, in which each `if` takes its costlier branch, no walk
stops early and every `where` passes. Python's integers keep it exact, even when it has a thousand digits.
"""

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.typed_ast import items_of
from catanbot_compiler.language import prices


class Bounds:
    """The bounds of one program: of its parts, lets and functions, and of any expression in them."""

    def __init__(self, program: typed_ast.Program) -> None:
        self._program = program
        self._bodies: dict[str, int] = {}
        # Callees come first, so each body is priced once and no call is ever followed.
        for name, function in program.functions.items():
            self._bodies[name] = self.of_expression(function.body)

    def of_program(self) -> int:
        return max(map(self.of_part, self._program.parts.values()))

    def of_part(self, part: typed_ast.Part) -> int:
        """Includes the lets that the part evaluates first."""
        return sum(map(self.of_let, part.lets)) + self.of_expression(part.body)

    def of_let(self, let: typed_ast.Let) -> int:
        """Excludes the other lets that this one uses."""
        return self.of_expression(let.body)

    def of_function(self, name: str) -> int:
        """The bound of one call, excluding its arguments."""
        return prices.CALL + self._bodies[name]

    def of_expression(self, expression: typed_ast.Expression) -> int:
        match expression:
            case typed_ast.Number() | typed_ast.Local() | typed_ast.BoardName():
                return prices.ATOM
            case typed_ast.BuiltInValue():
                return prices.BUILT_IN_VALUE
            case typed_ast.Walk():
                return self._of_walk(expression)
            case typed_ast.Primitive(name="if", arguments=(test, *branches)):
                return prices.OPERATOR + self.of_expression(test) + max(map(self.of_expression, branches))
        return self._own_price(expression) + sum(map(self.of_expression, typed_ast.children(expression)))

    def _own_price(self, expression: typed_ast.Expression) -> int:
        """The price of an expression that evaluates all its operands, excluding those operands."""
        match expression:
            case typed_ast.Arithmetic():
                return prices.OPERATOR * len(expression.operators)
            case typed_ast.Negation():
                return prices.OPERATOR * expression.times
            case typed_ast.Comparison() | typed_ast.Primitive():
                return prices.OPERATOR
            case typed_ast.Call():
                return self.of_function(expression.name)
        return 0

    def _of_walk(self, walk: typed_ast.Walk) -> int:
        steps = prices.PASS + self.of_expression(walk.body)
        for clause in reversed(walk.clauses):
            each = prices.VISIT + (self.of_expression(clause.test) if clause.test else 0) + steps
            steps = self.of_expression(clause.source) + items_of(clause.source).most * each
        return prices.WALK + steps

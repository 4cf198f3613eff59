"""Computes a lower bound on the score's steps, so that a warning that a bot runs out of them is never false."""

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.typed_ast import items_of
from catanbot_compiler.cost.bound import Bounds
from catanbot_compiler.language import prices
from catanbot_compiler.language.builtins import SCORE


def least_steps(program: typed_ast.Program) -> int:
    """On the usual board with four seats: each `if` takes its cheaper branch, all stop early, no `where` passes."""
    return _LowerBounds(program).of_part(program.parts[SCORE])


class _LowerBounds(Bounds):
    def of_expression(self, expression: typed_ast.Expression) -> int:
        match expression:
            case typed_ast.Primitive(name="if", arguments=(test, *branches)):
                return prices.OPERATOR + self.of_expression(test) + min(map(self.of_expression, branches))
            case typed_ast.Primitive(name="and" | "or", arguments=(first, *_)):
                return prices.OPERATOR + self.of_expression(first)
        return super().of_expression(expression)

    def _of_walk(self, walk: typed_ast.Walk) -> int:
        steps = prices.PASS + self.of_expression(walk.body)
        for clause in reversed(walk.clauses):
            each = prices.VISIT + (self.of_expression(clause.test) if clause.test else steps)
            visits = 1 if walk.name in ("any", "all") else items_of(clause.source).least
            steps = self.of_expression(clause.source) + visits * each
        return prices.WALK + steps

"""What an expression's value depends on, through the lets and functions that it uses."""

from enum import Enum, auto

from catanbot_compiler.check import typed_ast


class Source(Enum):
    POSITION = auto()  # anything that can change during a game
    ME = auto()  # which seat is being scored


Reads = frozenset[typed_ast.Variable | Source]

_OF_ME: Reads = frozenset(Source)


class ReadSets:
    """A set holds the variables that are free in the expression, with each let replaced by what it reads."""

    def __init__(self, program: typed_ast.Program) -> None:
        self._known: dict[typed_ast.Expression, Reads] = {}
        self._functions: dict[str, Reads] = {}
        self._lets: dict[typed_ast.Variable, Reads] = {}
        # Each definition comes after those that it uses, so no call is ever followed.
        for name, function in program.functions.items():
            self._functions[name] = self.of(function.body).difference(function.parameters)
        for let in program.lets:
            self._lets[let.variable] = self.of(let.body)

    def of(self, root: typed_ast.Expression) -> Reads:
        if root not in self._known:
            for expression in reversed(list(typed_ast.descendants(root))):
                inner = (self._known[child] for child in typed_ast.children(expression))
                self._known[expression] = self._combined(expression, frozenset().union(*inner))
        return self._known[root]

    def _combined(self, expression: typed_ast.Expression, inner: Reads) -> Reads:
        match expression:
            case typed_ast.Local(variable=variable):
                return self._lets.get(variable, frozenset({variable}))
            case typed_ast.BuiltInValue() | typed_ast.Field(name="buildable"):
                return inner | _OF_ME
            case typed_ast.BoardName(name="me" | "rivals"):
                return frozenset({Source.ME})
            case typed_ast.Field() | typed_ast.Primitive(name="roads_to"):
                return inner | {Source.POSITION}
            case typed_ast.Call():
                return inner | self._functions[expression.name]
            case typed_ast.Walk():
                return inner.difference(clause.variable for clause in expression.clauses)
        return inner

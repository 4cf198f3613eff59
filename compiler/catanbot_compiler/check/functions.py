"""Resolves function names. A bot's own functions override the library's, and short names come last."""

from collections.abc import Iterator, Mapping

from catanbot_compiler.check.library import library
from catanbot_compiler.language.builtins import PARAMETER_KINDS, PRIMITIVES
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast


class Functions:
    def __init__(self, bot: ast.Bot, short_names: Mapping[str, str]) -> None:
        self.own = {function.name.text: function for function in bot.functions}
        self.library = {function.name.text: function for function in library().functions}
        self.definitions = self.library | self.own
        self.short_names = short_names

    def called(self, name: str) -> ast.Function | None:
        """The bot or library function that `name(...)` means, if any."""
        if name in self.definitions or name in PRIMITIVES:
            return self.definitions.get(name)
        return self._abbreviated(name)

    def named(self, name: str) -> ast.Function | None:
        """The function that a bare `name` means. One with parameters comes last, and then causes an arity error."""
        function = self.definitions.get(name)
        if function and not function.parameters:
            return function
        return self._abbreviated(name) or function

    def callees(self, function: ast.Function) -> dict[str, ast.Name]:
        """The functions that a function calls directly, each with the first place where it does."""
        first_calls: dict[str, ast.Name] = {}
        parameters = frozenset(parameter.name.text for parameter in function.parameters)
        for place, callee in self._mentions(function.body, parameters):
            if callee:
                first_calls.setdefault(callee.name.text, place)
        return first_calls

    def _abbreviated(self, name: str) -> ast.Function | None:
        return self.definitions[self.short_names[name]] if name in self.short_names else None

    def _mentions(
        self, node: ast.Expression, variables: frozenset[str]
    ) -> Iterator[tuple[ast.Name, ast.Function | None]]:
        """Yields every name that no variable shadows, with the function that it means, if any."""
        if isinstance(node, ast.Walk):
            for clause in node.clauses:
                yield from self._mentions(clause.source, variables)
                variables |= {clause.variable.text}
                if clause.test:
                    yield from self._mentions(clause.test, variables)
            if node.body:
                yield from self._mentions(node.body, variables)
            return
        if isinstance(node, ast.Name) and node.text not in variables:
            yield node, self.named(node.text)
        elif isinstance(node, ast.Call):
            yield node.name, self.called(node.name.text)
        for child in ast.children(node):
            yield from self._mentions(child, variables)


def declared_kind(parameter: ast.Parameter) -> Kind:
    return PARAMETER_KINDS.get(parameter.kind.text, Kind.ERROR) if parameter.kind else Kind.NUMBER

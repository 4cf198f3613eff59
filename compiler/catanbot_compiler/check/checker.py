"""Checks a bot's statements, orders its functions and rejects recursion. `expressions.py` checks the bodies.

Each function is checked once, after those that it calls. So its result's kind is known at every call, and the
Python stack never holds more than one of the bot's bodies.
"""

from collections.abc import Iterable, Mapping

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.errors import calls, names
from catanbot_compiler.check.errors.context import CheckContext
from catanbot_compiler.check.expressions import Callee, ExpressionChecker
from catanbot_compiler.check.functions import Functions, declared_kind
from catanbot_compiler.check.library import library
from catanbot_compiler.diagnostics.errors import CompileAbort, Diagnostic
from catanbot_compiler.language.builtins import BUILT_IN_VALUES, PART_VALUES, PARTS
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast


def check(bot: ast.Bot, short_names: Mapping[str, str]) -> typed_ast.Program:
    """Checks a bot that has passed `check_declarations`, or raises `CompileAbort` with every independent error."""
    return _ProgramChecker(bot, Functions(bot, short_names)).program()


class _ProgramChecker:
    def __init__(self, bot: ast.Bot, functions: Functions) -> None:
        self._bot = bot
        self._functions = functions
        self._diagnostics: list[Diagnostic] = []
        self._checked: dict[str, typed_ast.Function] = {}
        # The stack of functions being checked, outermost first, each with the place where it calls the next.
        self._waiting: dict[str, ast.Name] = {}
        # The library functions that reach nothing the bot has replaced.
        self._untouched: set[str] = set()
        self._lets: dict[typed_ast.Variable, typed_ast.Let] = {}
        self._lets_needed: dict[typed_ast.Variable, set[typed_ast.Variable]] = {}

    def program(self) -> typed_ast.Program:
        parts = {}
        for statement in self._bot.statements:
            match statement:
                case ast.Function():
                    self._require(statement)
                case ast.Let():
                    self._let(statement)
                case ast.Part():
                    parts[statement.name.text] = self._part(statement)
        if self._diagnostics:
            # Two errors at the same offset are one mistake, so only the first is kept.
            raise CompileAbort(*{diagnostic.offset: diagnostic for diagnostic in reversed(self._diagnostics)}.values())
        return typed_ast.Program(self._checked, tuple(self._lets.values()), parts)

    def _let(self, let: ast.Let) -> None:
        checker = self._checker(self._bot, let, self._lets, self._diagnostics)
        body = checker.value(let.body)
        variable = typed_ast.Variable(let.name.text, body.kind)
        self._lets_needed[variable] = {variable} | self._lets_behind(checker.variables_read)
        self._lets[variable] = typed_ast.Let(variable, body, let.name.start)

    def _part(self, part: ast.Part) -> typed_ast.Part:
        name = part.name.text
        if name not in PARTS:
            self._diagnostics.append(names.unknown_part(self._bot, part.name))
        # A part with an unknown name could be any part, so it may use the values of them all.
        values = tuple(typed_ast.Variable(value, kind) for value, kind in PARTS.get(name, PART_VALUES).items())
        checker = self._checker(self._bot, part, (*values, *self._lets), self._diagnostics)
        body = checker.number(part.body, f"{name}:")
        needed = self._lets_behind(checker.variables_read)
        return typed_ast.Part(name, values, tuple(let for let in self._lets.values() if let.variable in needed), body)

    def _lets_behind(self, variables: Iterable[typed_ast.Variable]) -> set[typed_ast.Variable]:
        return {let for variable in variables for let in self._lets_needed.get(variable, ())}

    def _callee(self, function: ast.Function) -> Callee:
        name = function.name.text
        self._require(function)
        # Only a function on a cycle is still unchecked here, and the cycle has been reported.
        result = self._checked[name].body.kind if name in self._checked else Kind.ERROR
        return Callee(result, is_built_in_value=name in BUILT_IN_VALUES and name in self._untouched)

    def _require(self, function: ast.Function) -> None:
        """Checks a function's callees and then the function, unless it is already checked or being checked."""
        name = function.name.text
        if name in self._checked or name in self._waiting:
            return
        callees = self._functions.callees(function)
        for callee, place in callees.items():
            self._waiting[name] = place
            if callee in self._waiting:
                self._refuse_cycle(callee)
            self._require(self._functions.definitions[callee])
        if name in self._functions.own:
            self._checked[name] = self._own_function(function)
        else:
            self._checked[name] = self._library_function(function, callees)
        self._waiting.pop(name, None)

    def _refuse_cycle(self, start: str) -> None:
        path = list(self._waiting)
        cycle = {name: self._waiting[name] for name in path[path.index(start) :]}
        self._diagnostics.append(calls.recursion(cycle, self._functions))

    def _own_function(self, function: ast.Function) -> typed_ast.Function:
        for parameter in function.parameters:
            if parameter.kind and declared_kind(parameter) is Kind.ERROR:
                self._diagnostics.append(names.unknown_kind(parameter.kind))
        return self._function(self._bot, function, self._diagnostics)

    def _library_function(self, function: ast.Function, callees: Iterable[str]) -> typed_ast.Function:
        if self._untouched.issuperset(callees):
            self._untouched.add(function.name.text)
        for name in callees:
            if name in self._functions.own and name in self._checked:
                self._check_replacement(name, caller=function)
        # Only a replacement can cause an error in a library body, and that was just reported in the bot's own text.
        return self._function(library(), function, diagnostics=[])

    def _check_replacement(self, name: str, caller: ast.Function) -> None:
        """A bot's replacement for a library function must take the original's kinds and give a number."""
        original, replacement = self._functions.library[name], self._functions.own[name]
        given = [declared_kind(parameter) for parameter in original.parameters]
        taken = [declared_kind(parameter) for parameter in replacement.parameters]
        result = self._checked[name].body.kind
        if len(given) != len(taken):
            self._diagnostics.append(calls.replacement_takes("wrong_arity", replacement, original, caller))
        elif any(mine not in (theirs, Kind.ERROR) for mine, theirs in zip(taken, given, strict=True)):
            self._diagnostics.append(calls.replacement_takes("wrong_kind", replacement, original, caller))
        elif result not in (Kind.NUMBER, Kind.ERROR):
            self._diagnostics.append(calls.replacement_gives(replacement, result, caller))

    def _function(self, source: ast.Bot, function: ast.Function, diagnostics: list[Diagnostic]) -> typed_ast.Function:
        parameters = tuple(typed_ast.Variable(each.name.text, declared_kind(each)) for each in function.parameters)
        body = self._checker(source, function, parameters, diagnostics).value(function.body)
        return typed_ast.Function(function.name.text, parameters, body, source is not self._bot, function.name.start)

    def _checker(
        self,
        source: ast.Bot,
        statement: ast.Statement,
        visible: Iterable[typed_ast.Variable],
        diagnostics: list[Diagnostic],
    ) -> ExpressionChecker:
        return ExpressionChecker(CheckContext(source, statement, self._functions, diagnostics), visible, self._callee)

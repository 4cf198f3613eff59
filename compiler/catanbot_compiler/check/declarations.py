"""Checks a bot's declarations before names are resolved: their number, duplicates, and that there is a score."""

from collections.abc import Iterable, Iterator

from catanbot_compiler.check.errors import declarations as errors
from catanbot_compiler.diagnostics.errors import CompileAbort, Diagnostic
from catanbot_compiler.language import builtins
from catanbot_compiler.language.builtins import PARTS, RESERVED, SCORE
from catanbot_compiler.syntax import ast


def check_declarations(bot: ast.Bot) -> None:
    diagnostics = [*_counts(bot), *_definitions(bot), *_variables(bot), *_parts(bot)]
    if diagnostics:
        raise CompileAbort(*diagnostics)
    if not any(part.name.text == SCORE for part in bot.parts):
        raise CompileAbort(errors.no_score(bot))


def _counts(bot: ast.Bot) -> Iterator[Diagnostic]:
    if len(bot.lets) > builtins.MAX_LETS:
        yield errors.too_many_lets(bot.lets)
    if len(bot.functions) > builtins.MAX_FUNCTIONS:
        yield errors.too_many_functions(bot.functions)
    for function in bot.functions:
        if len(function.parameters) > builtins.MAX_PARAMETERS:
            yield errors.too_many_parameters(function)


def _definitions(bot: ast.Bot) -> Iterator[Diagnostic]:
    """Lets, functions and the values of the bot's parts share one namespace."""
    part_offering = {value: part.name.text for part in reversed(bot.parts) for value in PARTS.get(part.name.text, ())}
    holders: dict[str, ast.Let | ast.Function] = {}
    for statement in bot.statements:
        if isinstance(statement, ast.Part):
            continue
        name = statement.name
        holder = holders.setdefault(name.text, statement)
        if name.text in RESERVED:
            yield errors.reserved(name, "let" if isinstance(statement, ast.Let) else "function")
        elif holder is not statement:
            yield errors.defined_twice(bot, name, holder)
        elif name.text in part_offering:
            yield errors.takes_part_value(name, part_offering[name.text])
        elif isinstance(statement, ast.Let) and name.text in builtins.BUILT_IN_VALUES:
            yield errors.takes_built_in_value(bot, statement)


def _variables(bot: ast.Bot) -> Iterator[Diagnostic]:
    """Parameters and walk variables may shadow any name that is not reserved."""
    for function in bot.functions:
        names = [parameter.name for parameter in function.parameters]
        yield from (errors.reserved(name, "parameter") for name in names if name.text in RESERVED)
        for _, second in _repeats(name for name in names if name.text not in RESERVED):
            yield errors.parameter_twice(function, second)
    for clause in bot.clauses:
        if clause.variable.text in RESERVED:
            yield errors.reserved(clause.variable, "walk variable")


def _parts(bot: ast.Bot) -> Iterator[Diagnostic]:
    for first, second in _repeats(part.name for part in bot.parts if part.name.text in PARTS):
        yield errors.part_twice(bot, first, second)


def _repeats(names: Iterable[ast.Name]) -> Iterator[tuple[ast.Name, ast.Name]]:
    """Yields `(first, repeat)` for each name that appears again."""
    firsts: dict[str, ast.Name] = {}
    for name in names:
        first = firsts.setdefault(name.text, name)
        if first is not name:
            yield first, name

"""The lets and functions that neither the score nor a part reaches. They are legal, but seldom meant."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.library import library
from catanbot_compiler.diagnostics.wording import shorten

_Definition = typed_ast.Let | typed_ast.Function


class Unused(NamedTuple):
    name: str
    offset: int
    cause: str


def unused(program: typed_ast.Program) -> list[Unused]:
    """A function that replaces the library's is used if a library function in use calls it."""
    reached = _reached(program)
    own: list[_Definition] = [*program.lets, *(each for each in program.functions.values() if not each.from_library)]
    idle = [definition for definition in own if definition not in reached]
    named_by_idle = set(_named((definition.body for definition in idle), program))
    return [_described(definition, definition in named_by_idle) for definition in idle]


def descendants(expression: typed_ast.Expression) -> Iterator[typed_ast.Expression]:
    """The expression and all that is written inside it, in no set order."""
    waiting = [expression]
    while waiting:
        yield (inner := waiting.pop())
        waiting += typed_ast.children(inner)


def _reached(program: typed_ast.Program) -> set[_Definition]:
    reached: set[_Definition] = set()
    bodies = [part.body for part in program.parts.values()]
    while found := set(_named(bodies, program)) - reached:
        reached |= found
        bodies = [definition.body for definition in found]
    return reached


def _named(bodies: Iterable[typed_ast.Expression], program: typed_ast.Program) -> Iterator[_Definition]:
    """A `BuiltInValue` is passed over, since it reaches nothing of the bot's."""
    lets = {let.variable: let for let in program.lets}
    for body in bodies:
        for expression in descendants(body):
            if isinstance(expression, typed_ast.Call):
                yield program.functions[expression.name]
            elif isinstance(expression, typed_ast.Local) and expression.variable in lets:
                yield lets[expression.variable]


def _described(definition: _Definition, named_by_idle: bool) -> Unused:
    if isinstance(definition, typed_ast.Let):
        name, sort, replaces = definition.variable.name, "let", False
    else:
        name, sort = definition.name, "function"
        replaces = any(function.name.text == name for function in library().functions)
    if named_by_idle:
        fault = "is used only by what is itself never used"
    elif replaces:
        fault = "replaces the library's, but neither it nor anything that calls it is used"
    else:
        fault = "is never used"
    return Unused(name, definition.offset, f"The {sort} {shorten(name)} {fault}.")

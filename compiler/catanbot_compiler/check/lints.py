"""Warnings about code that is legal but probably a mistake."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.library import library
from catanbot_compiler.check.typed_ast import Analysis
from catanbot_compiler.diagnostics.errors import Edit
from catanbot_compiler.diagnostics.excerpt import excerpt, locate, printable
from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.syntax.source import without_blanks

_Definition = typed_ast.Let | typed_ast.Function

# Editors show these as line breaks, but only a line feed ends a note.
_BREAK_IN_A_NOTE = re.compile(r"^[^#\n]*#.*?(?P<place>[\v\f\x85\u2028\u2029])[ \t]*[^\s#]", re.MULTILINE)
_THOUSANDS = re.compile(r"(?<![\w.])[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])")
_PADDED_GROUP = ",0"  # nobody starts an argument with 0, whereas `max(1,100)` may be intended


@dataclass(frozen=True, slots=True)
class Lint:
    """A warning. It has the fields of a `Refusal`, and the `name` of the let, function or variable at fault."""

    code: str
    offset: int
    line: int
    column: int
    cause: str
    fix: str
    edit: Edit | None
    name: str | None
    _text: str = field(repr=False)

    @property
    def message(self) -> str:
        return f"{self.cause} {self.fix}"

    def to_dict(self) -> dict[str, object]:
        fields = {name: value for name, value in asdict(self).items() if not name.startswith("_")}
        return {**fields, "message": self.message}

    def render(self, name: str = "<bot>") -> str:
        """The warning for a terminal, with its place in the file `name`, its line, a caret and the fix."""
        heading = f"{printable(name)}:{self.line}:{self.column}: warning: {self.cause}"
        return "\n".join([heading, *excerpt(self._text, self.offset), f"  fix: {self.fix}"])

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}"


def lint(analysis: Analysis) -> list[Lint]:
    """The bot's warnings, in text order."""
    return sorted(_found(analysis), key=lambda warning: warning.offset)


def _found(analysis: Analysis) -> Iterator[Lint]:
    text = analysis.text

    def at(offset: int, code: str, cause: str, fix: str, name: str | None = None) -> Lint:
        return Lint(code, offset, *locate(text, offset), cause, fix, None, name, text)

    for name, offset, cause in _unused(analysis.program):
        yield at(offset, "unused", cause, "Use it in the score or a part, or remove it.", name)
    for found in _BREAK_IN_A_NOTE.finditer(text):
        cause = f"U+{ord(found['place']):04X} may look like a line break, but the note runs on past it."
        yield at(found.start("place"), "hidden_by_a_note", cause, "Put an ordinary line break in its place.")
    for found in _THOUSANDS.finditer(without_blanks(text)):
        if _PADDED_GROUP in found[0]:
            cause = f"The comma in {shorten(found[0])} separates numbers."
            yield at(found.start(), "comma_in_a_number", cause, f"Write {shorten(found[0].replace(',', ''))}.")


def _unused(program: typed_ast.Program) -> Iterator[tuple[str, int, str]]:
    """The name, offset and cause for each let or function that no part reaches, even through the library."""
    reached = _reached(program)
    own: list[_Definition] = [*program.lets, *(each for each in program.functions.values() if not each.from_library)]
    unused = [definition for definition in own if definition not in reached]
    named_by_unused = set(_named((definition.body for definition in unused), program))
    for definition in unused:
        is_let = isinstance(definition, typed_ast.Let)
        name = definition.variable.name if isinstance(definition, typed_ast.Let) else definition.name
        if definition in named_by_unused:
            problem = "is used only by what is itself never used"
        elif not is_let and any(function.name.text == name for function in library().functions):
            problem = "replaces the library's, but neither it nor anything that calls it is used"
        else:
            problem = "is never used"
        yield name, definition.offset, f"The {'let' if is_let else 'function'} {shorten(name)} {problem}."


def _reached(program: typed_ast.Program) -> set[_Definition]:
    reached: set[_Definition] = set()
    bodies = [part.body for part in program.parts.values()]
    while found := set(_named(bodies, program)) - reached:
        reached |= found
        bodies = [definition.body for definition in found]
    return reached


def _named(bodies: Iterable[typed_ast.Expression], program: typed_ast.Program) -> Iterator[_Definition]:
    """Yields the definitions that the bodies use directly. A `BuiltInValue` uses none of the bot's."""
    lets = {let.variable: let for let in program.lets}
    for body in bodies:
        for expression in typed_ast.descendants(body):
            if isinstance(expression, typed_ast.Call):
                yield program.functions[expression.name]
            elif isinstance(expression, typed_ast.Local) and expression.variable in lets:
                yield lets[expression.variable]

"""The checker's state, as error messages need it to quote the author's text and suggest names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.functions import Functions
from catanbot_compiler.diagnostics import spelling
from catanbot_compiler.diagnostics.errors import MOST_RENDERED, Diagnostic, Edit
from catanbot_compiler.diagnostics.excerpt import locate
from catanbot_compiler.diagnostics.wording import shorten, write
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Fix(NamedTuple):
    """A fix in words, and as an edit if it is one definite change."""

    text: str | None
    edit: Edit | None = None


def rewrite(span: Span, code: str, text: str | None = None) -> Fix:
    return Fix(text or write(code), Edit(span.start, span.end, code))


@dataclass(frozen=True, slots=True)
class CheckContext:
    bot: ast.Bot
    statement: ast.Statement
    functions: Functions
    diagnostics: list[Diagnostic]
    rivals: set[typed_ast.Variable] = field(default_factory=set)  # those of a part that are never the deciding seat

    @property
    def has_many_errors(self) -> bool:
        """A text can hold thousands of errors, so only the first few get the costly search for a suggestion."""
        return len(self.diagnostics) >= MOST_RENDERED

    def quote(self, span: Span) -> str:
        return quote(self.bot, span)

    def code(self, span: Span) -> str:
        """As `quote`, but whole, for an edit."""
        return self.bot.code[span.start : span.end]

    def is_rival(self, seat: typed_ast.Expression) -> bool:
        return isinstance(seat, typed_ast.Local) and seat.variable in self.rivals

    def is_hidden(self, cards: typed_ast.Expression) -> bool:
        """Whether these are cards of which a part can see only the total."""
        owner = typed_ast.holder_of(cards)
        return owner is not None and self.is_rival(owner)

    def nearest(self, word: str, candidates: Iterable[str]) -> list[str]:
        return [] if self.has_many_errors else spelling.nearest(word, candidates)


def quote(bot: ast.Bot, span: Span) -> str:
    return shorten(bot.code[span.start : span.end])


def line_of(bot: ast.Bot, span: Span) -> int:
    return locate(bot.code, span.start)[0]


def heading(function: ast.Function, kinds: Mapping[str, Kind] | None = None) -> str:
    """A function's name and parameters as declared, except for those whose kinds are given."""
    parameters = []
    for parameter in function.parameters:
        name = parameter.name.text
        kind = kinds[name].value if kinds and name in kinds else parameter.kind and parameter.kind.text
        parameters.append(f"{name}: {kind}" if kind else name)
    return shorten(f"{function.name.text}({', '.join(parameters)})")

"""`BotError`, the only exception that a bot's text can cause, and the compile errors that it carries."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Literal, Self

from catanbot_compiler.diagnostics.excerpt import excerpt, locate, printable

Code = Literal[
    "too_long",
    "too_deep",
    "syntax",
    "ambiguous",
    "too_many",
    "duplicate",
    "no_score",
    "unknown_name",
    "wrong_kind",
    "wrong_arity",
    "recursion",
    "hidden",
    "too_slow",
]

# `BotError.render` shows at most this many refusals. `BotError.errors` has them all.
MOST_RENDERED = 20


@dataclass(frozen=True, slots=True)
class Edit:
    """A fix as data: put `text` in place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A compile error as a stage reports it. Adding its line and column makes it a `Refusal`."""

    code: Code
    offset: int
    cause: str
    fix: str | None = None
    edit: Edit | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    """One mistake. `offset` counts characters of the normalised text from 0; `line` and `column` count from 1.

    `edit` carries out the fix, if the fix is one definite change.
    """

    code: Code
    offset: int
    line: int
    column: int
    cause: str
    fix: str | None
    edit: Edit | None = None

    @property
    def message(self) -> str:
        """The cause and then the fix, for hosts that show a single string."""
        return f"{self.cause} {self.fix}" if self.fix else self.cause

    def to_dict(self) -> dict[str, object]:
        return {**asdict(self), "message": self.message}


class BotError(Exception):
    """The bot is refused. `errors` holds every refusal in text order; the other attributes are the first one's."""

    def __init__(self, text: str, errors: tuple[Refusal, ...]) -> None:
        super().__init__(text, errors)
        self.text = text
        self.errors = errors
        first = errors[0]
        self.code = first.code
        self.offset = first.offset
        self.line = first.line
        self.column = first.column
        self.message = first.message
        self.fix = first.fix
        self.edit = first.edit

    @classmethod
    def from_diagnostics(cls, text: str, diagnostics: Iterable[Diagnostic]) -> Self:
        in_order = sorted(diagnostics, key=lambda each: each.offset)
        return cls(text, tuple(_located(text, each) for each in in_order))

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}"

    def __repr__(self) -> str:
        return f"<BotError {self.code} at {self}>"

    def render(self, name: str = "<bot>") -> str:
        """The refusals for a terminal, each with its place in the file `name`, its line, a caret and the fix."""
        reports = [self._report(refusal, printable(name)) for refusal in self.errors[:MOST_RENDERED]]
        if len(self.errors) > MOST_RENDERED:
            reports.append(f"... and {len(self.errors) - MOST_RENDERED} more.")
        return "\n\n".join(reports)

    def to_dict(self) -> dict[str, object]:
        """Plain data, ready for JSON: the first refusal's fields, and all the refusals under `errors`."""
        return {**self.errors[0].to_dict(), "errors": [refusal.to_dict() for refusal in self.errors]}

    def _report(self, refusal: Refusal, name: str) -> str:
        lines = [
            f"{name}:{refusal.line}:{refusal.column}: {refusal.code}: {refusal.cause}",
            *excerpt(self.text, refusal.offset),
        ]
        if refusal.fix:
            lines.append(f"  fix: {refusal.fix}")
        return "\n".join(lines)


class CompileAbort(Exception):
    """Stops a stage. `analyse` converts it to a `BotError`, so that stages do not need the bot's text."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics


def _located(text: str, diagnostic: Diagnostic) -> Refusal:
    line, column = locate(text, diagnostic.offset)
    # Messages quote the author, whose text may hold terminal escapes or lone surrogates.
    fix = printable(diagnostic.fix) if diagnostic.fix else None
    return Refusal(diagnostic.code, diagnostic.offset, line, column, printable(diagnostic.cause), fix, diagnostic.edit)

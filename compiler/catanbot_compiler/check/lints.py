"""Warnings about what is legal, but seldom meant."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from catanbot_compiler.diagnostics.excerpt import excerpt, locate, printable
from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.lints.unused import unused
from catanbot_compiler.pipeline import Analysis
from catanbot_compiler.syntax.source import without_blanks

# Editors show these as line breaks, but only a line feed ends a note.
_BREAK_IN_A_NOTE = re.compile(r"^[^#\n]*#.*?(?P<place>[\v\f\x85\u2028\u2029])[ \t]*[^\s#]", re.MULTILINE)
_THOUSANDS = re.compile(r"(?<![\w.])[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])")
_PADDED_GROUP = ",0"  # which no argument would start with; `max(1,100)` is meant as it stands


@dataclass(frozen=True, slots=True)
class Caution:
    """It has the fields of a refusal, and for an unused let or function its `name`."""

    code: str
    offset: int
    line: int
    column: int
    cause: str
    fix: str
    name: str | None = None

    def to_dict(self) -> dict[str, object]:
        return {**asdict(self), "message": f"{self.cause} {self.fix}"}

    def render(self, text: str, file: str = "<bot>") -> str:
        """For a terminal, with its line of the bot's `text` and a caret."""
        heading = f"{printable(file)}:{self.line}:{self.column}: warning: {self.cause}"
        return "\n".join([heading, *excerpt(text, self.offset), f"  fix: {self.fix}"])


def cautions(analysis: Analysis) -> list[Caution]:
    """In text order."""
    return sorted(_found(analysis), key=lambda caution: caution.offset)


def _found(analysis: Analysis) -> Iterator[Caution]:
    text = analysis.text

    def at(offset: int, code: str, cause: str, fix: str, name: str | None = None) -> Caution:
        return Caution(code, offset, *locate(text, offset), cause, fix, name)

    for each in unused(analysis.program):
        yield at(each.offset, "unused", each.cause, "Use it in the score or a part, or remove it.", each.name)
    for found in _BREAK_IN_A_NOTE.finditer(text):
        cause = f"U+{ord(found['place']):04X} may look like a line break, but the note runs on past it."
        yield at(found.start("place"), "hidden_by_a_note", cause, "Put an ordinary line break in its place.")
    for found in _THOUSANDS.finditer(without_blanks(text)):
        if _PADDED_GROUP in found[0]:
            cause = f"The comma in {shorten(found[0])} separates numbers."
            yield at(found.start(), "comma_in_a_number", cause, f"Write {shorten(found[0].replace(',', ''))}.")

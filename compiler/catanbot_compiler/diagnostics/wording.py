"""Small pieces of English that the refusals share."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from catanbot_compiler.diagnostics.excerpt import locate
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast

LONGEST_QUOTE = 80

# The name that an example gives to a variable of each kind.
USUAL_VARIABLE = {
    Kind.SEAT: "s",
    Kind.HEX: "h",
    Kind.CORNER: "c",
    Kind.EDGE: "e",
    Kind.HARBOUR: "p",
    Kind.RESOURCE: "r",
    Kind.DICE_TOTAL: "n",
}

_NUMERALS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def shorten(text: str) -> str:
    """The author's text on one line, without its middle if it is long."""
    text = " ".join(text.split())
    half = LONGEST_QUOTE // 2
    return text if len(text) <= LONGEST_QUOTE else f"{text[:half]} ... {text[-half:]}"


def quote(bot: ast.Bot, span: Span) -> str:
    return shorten(bot.code[span.start : span.end])


def line_of(bot: ast.Bot, span: Span) -> int:
    return locate(bot.code, span.start)[0]


def listing(words: Iterable[str], conjunction: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def a(kind: Kind) -> str:
    if kind is Kind.GAME:
        return "the game"
    return f"an {kind.value}" if kind is Kind.EDGE else f"a {kind.value}"


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def values(count: int) -> str:
    numeral = _NUMERALS[count] if count < len(_NUMERALS) else count
    return f"{numeral} value" if count == 1 else f"{numeral} values"


def heading(function: ast.Function, kinds: Mapping[str, Kind] | None = None) -> str:
    """A function's name and parameters as declared, except for those whose kinds are given."""
    parameters = []
    for parameter in function.parameters:
        name = parameter.name.text
        kind = kinds[name].value if kinds and name in kinds else parameter.kind and parameter.kind.text
        parameters.append(f"{name}: {kind}" if kind else name)
    return shorten(f"{function.name.text}({', '.join(parameters)})")

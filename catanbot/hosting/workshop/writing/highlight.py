"""The tokens of a text that may be unfinished or wrong, and the sort of thing that each is."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from catanbot_compiler.check.library import library
from catanbot_compiler.language import builtins
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES
from catanbot_compiler.syntax.lexer import Token, tokenise
from catanbot_compiler.syntax.source import without_blanks

Sort = Literal["note", "number", "keyword", "part", "function", "library", "board", "field", "own"]


class Span(NamedTuple):
    start: int
    end: int
    sort: Sort


def tokens_of(text: str) -> list[Token]:
    return tokenise(without_blanks(text))


def notes_of(text: str) -> Iterator[Span]:
    """A note is whatever the compiler blanks out that was not blank already, and runs to the end of its line."""
    start = 0
    for line, code in zip(text.split("\n"), without_blanks(text).split("\n"), strict=True):
        if skipped := line[len(code.rstrip()) :].lstrip():
            yield Span(start + len(line) - len(skipped), start + len(line), "note")
        start += len(line) + 1


def colours(text: str) -> list[Span]:
    """In text order. Signs have no colour."""
    tokens = tokens_of(text)
    texts = ["", *(token.text for token in tokens), ""]
    spans = (
        Span(token.start, token.end, _sort_of(token, before, after))
        for before, token, after in zip(texts, tokens, texts[2:], strict=False)
        if token.kind != "sign"
    )
    return sorted([*spans, *notes_of(text)])


def _sort_of(token: Token, before: str, after: str) -> Sort:
    word = token.text
    if token.kind == "number":
        return "number"
    if before == ".":
        return "field"
    if word in builtins.KEYWORDS:
        return "keyword"
    if word in builtins.PARTS and before in ("", ";") and after == ":":
        return "part"
    if (word in builtins.PRIMITIVES or word in builtins.WALKS) and after == "(":
        return "function"
    if word in builtins.BOARD_NAMES or word in builtins.PART_VALUES:
        return "board"
    if word in builtins.PARAMETER_KINDS and before == ":":
        return "keyword"
    if word in DEFAULT_SHORT_NAMES or any(function.name.text == word for function in library().functions):
        return "library"
    return "own"

"""Syntax highlighting. It uses only the lexer, so it works on text that does not parse."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from catanbot_compiler.check.library import library
from catanbot_compiler.language import builtins
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES
from catanbot_compiler.syntax.lexer import Token, tokenise
from catanbot_compiler.syntax.source import without_blanks

TokenClass = Literal["comment", "number", "keyword", "part", "function", "library", "board", "field", "own"]


class Span(NamedTuple):
    start: int
    end: int
    token_class: TokenClass


def tokens_of(text: str) -> list[Token]:
    return tokenise(without_blanks(text))


def comments_of(text: str) -> Iterator[Span]:
    """A comment starts at the first character that the lexer blanks out, and runs to the end of its line."""
    start = 0
    for line, code in zip(text.split("\n"), without_blanks(text).split("\n"), strict=True):
        if skipped := line[len(code.rstrip()) :].lstrip():
            yield Span(start + len(line) - len(skipped), start + len(line), "comment")
        start += len(line) + 1


def highlights(text: str) -> list[Span]:
    """The spans to highlight, in text order. Operators and punctuation get none."""
    tokens = tokens_of(text)
    texts = ["", *(token.text for token in tokens), ""]
    spans = (
        Span(token.start, token.end, _classify(token, before, after))
        for before, token, after in zip(texts, tokens, texts[2:], strict=False)
        if token.kind != "sign"
    )
    return sorted([*spans, *comments_of(text)])


def _classify(token: Token, before: str, after: str) -> TokenClass:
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

"""Splits even malformed code into tokens, for error messages and editors. The parser itself is scannerless."""

import re
from typing import NamedTuple

from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.language.builtins import KEYWORDS, PARTS
from catanbot_compiler.language.vocabulary import GIVEN_NAMES

CLOSER_OF = {"(": ")", "[": "]"}
CLOSERS = frozenset(CLOSER_OF.values())

_TOKEN = re.compile(
    r"""
      (?P<number> \d+ (?:\.\d+)? | \.\d+ )
    | (?P<word> [A-Za-z_]\w* )
    | (?P<sign> [=!]== | [-+*/=!<>]= | =[<>] | <> | -> | && | \|\| | \*\* | /[/*] | [^ \n] )
    """,
    re.VERBOSE | re.ASCII,
)
_STATEMENT = re.compile(rf"\s*(?:(?:let|fn)\s+\w+\s*[=(]|(?:{'|'.join(PARTS)})\s*:|[-+*/]\s*[\d(.])")
_THREE_WORDS = re.compile(r"\b(?:(?!(?:in|where|and|or|not|if|else)\b)[A-Za-z]++ ){2}[A-Za-z]++\b")
_SIGN_OF_CODE = re.compile(r"[-+*/=<>()\[\];_]|\w\.\w")

# After a fence these name a language, even in a bot that has a let or a variable of the same name.
_USUAL_TAGS = frozenset(
    [
        "bot",
        "c",
        "catan",
        "catanbot",
        "code",
        "formula",
        "js",
        "math",
        "plain",
        "plaintext",
        "py",
        "python",
        "r",
        "text",
        "txt",
    ]
)


class Token(NamedTuple):
    kind: str  # number, word, sign, or end
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_name(self) -> bool:
        return self.kind == "word" and self.text not in KEYWORDS

    @property
    def begins_value(self) -> bool:
        return self.is_name or self.kind == "number" or self.text == "("

    @property
    def ends_value(self) -> bool:
        return self.is_name or self.kind == "number" or self.text in CLOSERS

    def __str__(self) -> str:
        return shorten(self.text) or "the end of the bot"


def tokenise(code: str, start: int = 0, end: int | None = None) -> list[Token]:
    """`code` must come from `without_blanks`."""
    matches = _TOKEN.finditer(code, start, len(code) if end is None else end)
    return [Token(match.lastgroup or "", match[0], match.start()) for match in matches]


def known_names(code: str) -> frozenset[str]:
    """The language's names, and those that the code seems to declare."""
    declared = re.findall(r"\b(?:let|fn)\s+(\w+)|\b(\w+)\s+in\b", code, re.ASCII)
    lists = re.findall(r"\bfn\s+\w+\s*\(([^()]*)", code)
    parameters = (name for each in lists for name in re.findall(r"(?:^|,)\s*(\w+)", each, re.ASCII))
    return GIVEN_NAMES | {*map("".join, declared), *parameters}


def names_a_value(tag: str, names: frozenset[str]) -> bool:
    """Whether the word after a fence is code, as `vp` and `vp-1` are, and not the name of a language."""
    words = re.findall(r"\w+", tag)
    return bool(words) and all(word.isdigit() or (word in names and word not in _USUAL_TAGS) for word in words)


def is_prose(line: str) -> bool:
    """Whether a line reads as words for a person, and not as a piece of a bot."""
    line = line.partition("#")[0].replace("**", "").strip("` ")
    if _STATEMENT.match(line) or line in GIVEN_NAMES or not re.search(r"[^\W\d]", line):
        return False
    return bool(_THREE_WORDS.search(line)) or not _SIGN_OF_CODE.search(line)

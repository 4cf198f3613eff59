"""Decodes, normalises and hashes a bot's text, and checks the limits that make parsing it safe."""

import hashlib
import re

import webencodings

from catanbot_compiler.diagnostics.errors import BotError, CompileAbort, Diagnostic
from catanbot_compiler.language.builtins import MAX_DEPTH, MAX_LENGTH

BYTE_ORDER_MARK = "\ufeff"

# Editors show these as line breaks, but only a line feed ends a note.
SOFT_BREAKS = "\v\f\x85\u2028\u2029"
NOTE = re.compile(f"#[^\r\n{SOFT_BREAKS}]*")  # as far as a person sees it go
INVISIBLE = "\u200b\ufeff"  # the blanks that take no room

# A line of backticks with at most one word, such as a language's name. No soft break comes before the word.
FENCE = re.compile(rf"`{{3,}}+(?:[^\S{SOFT_BREAKS}]|[{INVISIBLE}])*+(?:[^\W\d]\w*+(?:-\w++)*+\+*+)?[\s{INVISIBLE}]*+")

_BLANK = re.compile(
    r"""
      \# [^\n]*
    | ^ ``` [^\n]*
    | [\t\v\f\r\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]
    """,
    re.VERBOSE | re.MULTILINE,
)
_BRACKET = re.compile(r"[()\[\]]")


def decode(data: bytes) -> str:
    """Reads a bot file as UTF-8, or as UTF-16 if it has that byte-order mark. A stray byte becomes U+FFFD."""
    return webencodings.decode(data, webencodings.UTF8)[0]


def refuse_stray_bytes(normalised: str) -> None:
    """Raises `BotError` if `decode` left a U+FFFD outside a note."""
    if (offset := without_blanks(normalised).find("\N{REPLACEMENT CHARACTER}")) >= 0:
        cause = "The bytes here are not UTF-8 text, nor UTF-16, and such bytes may stand only inside a note."
        fix = "Retype this character, or save the file as UTF-8."
        raise BotError.from_diagnostics(normalised, [Diagnostic("syntax", offset, cause, fix)])


def normalise(text: str) -> str:
    """Drops leading byte-order marks and makes line ends LF. Limits, offsets and the hash refer to the result."""
    return text.lstrip(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")


def text_hash(normalised: str) -> str:
    """A bot's permanent id: the SHA-256 of its normalised text, in hexadecimal."""
    return hashlib.sha256(normalised.encode("utf-8", "surrogatepass")).hexdigest()


def without_blanks(normalised: str) -> str:
    """Overwrites notes, code fences and unusual white space with spaces, so that offsets stay the same.

    It overwrites all of a line that starts with a fence. `ambiguity.skipped_code` refuses one that holds code.
    """
    return _BLANK.sub(lambda blank: " " * len(blank[0]), normalised)


def scan(normalised: str) -> str:
    """Checks the text's bytes, length and bracket depth, and returns `without_blanks` of it for the parser."""
    refuse_stray_bytes(normalised)  # first, so that a binary file is not refused merely for its length
    if (excess := len(normalised) - MAX_LENGTH) > 0:
        cause = f"This bot has {len(normalised):,} characters, and the limit is {MAX_LENGTH:,}."
        fix = f"Cut at least {excess:,}. Notes and spaces count, and a function can replace repeated text."
        raise CompileAbort(Diagnostic("too_long", MAX_LENGTH, cause, fix))
    code = without_blanks(normalised)
    depth = 0
    for bracket in _BRACKET.finditer(code):
        depth = depth + 1 if bracket[0] in "([" else max(depth - 1, 0)
        if depth > MAX_DEPTH:
            cause = f"This bracket is {MAX_DEPTH + 1} deep, and the limit is {MAX_DEPTH}."
            fix = "Close any bracket left open before it, or move the inner calculation into a let or a function."
            raise CompileAbort(Diagnostic("too_deep", bracket.start(), cause, fix))
    return code

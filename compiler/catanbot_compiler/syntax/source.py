"""A bot as characters: decoding, normalising, hashing, and the limits that must hold before parsing is safe."""

import codecs
import hashlib
import re

from catanbot_compiler.diagnostics import limits
from catanbot_compiler.diagnostics.errors import BotError, Refused
from catanbot_compiler.language.builtins import MAX_DEPTH, MAX_LENGTH

BYTE_ORDER_MARK = "\ufeff"
REPLACEMENT = "\ufffd"

_BLANK = re.compile(
    r"""
      \# [^\n]*
    | ^ ``` [^\n]*
    | [\t\v\f\r\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]
    """,
    re.VERBOSE | re.MULTILINE,
)
_BRACKET = re.compile(r"[()\[\]]")
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def decode(data: bytes) -> str:
    """The text of a bot file: UTF-8, or UTF-16 with a byte-order mark.

    Bytes that are neither read as U+FFFD inside a note, and raise `BotError` anywhere else.
    """
    encoding = _UTF_16.get(data[:2], "utf-8")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode(encoding, "replace")
    normalised = normalise(text)
    offset = without_blanks(normalised).find(REPLACEMENT)
    if offset >= 0:
        raise BotError.from_faults(normalised, [limits.undecodable(offset, encoding)])
    return text


def normalise(text: str) -> str:
    """The text that limits, offsets and the hash refer to. Normalising it again changes nothing."""
    return text.lstrip(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")


def text_hash(normalised: str) -> str:
    """A bot's permanent id: the SHA-256 of its normalised text, in hexadecimal."""
    return hashlib.sha256(normalised.encode("utf-8", "surrogatepass")).hexdigest()


def without_blanks(normalised: str) -> str:
    """The text with notes, fence lines and unusual white space overwritten by spaces, so that offsets still hold."""
    return _BLANK.sub(lambda blank: " " * len(blank[0]), normalised)


def scan(normalised: str) -> str:
    """The code of a text, as `without_blanks` gives it, once it is known to be short and shallow enough to parse."""
    if len(normalised) > MAX_LENGTH:
        raise Refused(limits.too_long(len(normalised)))
    code = without_blanks(normalised)
    depth = 0
    for bracket in _BRACKET.finditer(code):
        depth = depth + 1 if bracket[0] in "([" else max(depth - 1, 0)
        if depth > MAX_DEPTH:
            raise Refused(limits.too_deep(bracket.start()))
    return code

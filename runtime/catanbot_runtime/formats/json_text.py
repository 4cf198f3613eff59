"""JSON as people save and paste it: what is forgiven, and how the rest is put to them."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

# Strings are matched so that they are passed over. One may be unclosed, or each quote in it would start a new search.
_STRING_OR_BLANK = re.compile(
    r"""
      (?P<string> " (?: [^"\\] | \\. )*+ "? )
    | ^ ``` [^\r\n]*
    | [\v\f\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_LINE_END = re.compile(r"\r\n?|\n")
_COMPLAINT = re.compile(r"JSON is malformed: (?P<cause>.*) \(byte (?P<byte>\d+)\)")
_QUOTED_CHARACTERS = 20
_HABITS = {
    "\N{REPLACEMENT CHARACTER}": "the bytes here are not UTF-8 or UTF-16 text; save the file as UTF-8",
    "\0": "a zero byte is not text; the file is damaged, or mixes UTF-8 with UTF-16",
    "#|//|/\\*": "JSON has no comments",
    "['\u2018\u2019\u201c\u201d\u201e]": 'JSON takes only the straight double quote, "',
    "True|False|None": "JSON spells these true, false and null",
    "NaN|Infinity": "JSON has no such number",
}


def decoded(data: bytes | bytearray) -> str:
    """Bytes that are not text read as U+FFFD, which only a player's name can hold. A last half character is dropped."""
    return codecs.getincrementaldecoder(json.detect_encoding(data))("replace").decode(data)


def with_plain_blanks(text: str) -> str:
    """Byte-order marks, odd spaces and a chat's ``` lines are blank outside strings, as they are in a bot."""
    text = text.lstrip("\ufeff")
    if text.isascii() and not any(sign in text for sign in "`\v\f"):
        return text
    return _STRING_OR_BLANK.sub(lambda found: found["string"] or " " * len(found[0]), text)


def syntax_fault(text: str, error: Exception) -> str:
    """What msgspec found wrong, with a line and a column in place of its count of bytes."""
    if not text.strip():
        return "it is empty"
    if isinstance(error, UnicodeEncodeError):
        return f"{_place(text, error.start)}: a lone surrogate is not text"
    complaint = _COMPLAINT.fullmatch(str(error))
    offset = len(text.encode()[: int(complaint["byte"])].decode(errors="ignore")) if complaint else len(text)
    cause = complaint["cause"] if complaint else ""
    if cause == "trailing characters":
        offset, cause = max(0, offset - 1), "more follows its end, and a file holds only one"
    elif cause.startswith("trailing comma"):
        offset = text.rindex(",", 0, offset)
    elif text[offset:].strip() in ("", "-"):
        return f"it is cut short, at {_place(text, len(text.rstrip()))}"
    here = text[offset : offset + _QUOTED_CHARACTERS]
    cause = next((advice for habit, advice in _HABITS.items() if re.match(habit, here)), cause)
    quoted = "".join(takewhile(str.isprintable, here))
    return f"{_place(text, offset)}{f', at `{quoted}`' if quoted else ''}: {cause}"


def _place(text: str, offset: int) -> str:
    lines = _LINE_END.split(text[:offset])
    return f"line {len(lines)}, column {len(lines[-1]) + 1}"


def repeated_field(text: str) -> str | None:
    """The path of a field that an object gives twice. msgspec would silently take the last."""
    repeats = False

    def note_repeats(fields: list[tuple[str, object]]) -> tuple[tuple[str, object], ...]:
        nonlocal repeats
        repeats |= len(dict(fields)) < len(fields)
        return tuple(fields)

    document = json.loads(text, object_pairs_hook=note_repeats, parse_int=str)  # `int` refuses thousands of digits
    return next(_repeated_fields(document, "")).lstrip(".") if repeats else None


def _repeated_fields(value: object, path: str) -> Iterator[str]:
    if isinstance(value, tuple):
        yield from (f"{path}.{name}" for name, count in Counter(name for name, _ in value).items() if count > 1)
        for name, member in value:
            yield from _repeated_fields(member, f"{path}.{name}")
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _repeated_fields(member, f"{path}[{index}]")

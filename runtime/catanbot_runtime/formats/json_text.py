"""JSON as people save and paste it: its encoding, odd white space, and fields given twice."""

import json
import re
from collections import Counter
from collections.abc import Iterator

# Strings are matched so that they are passed over. One may be unclosed, or each quote in it would start a new search.
_STRING_OR_BLANK = re.compile(
    r"""
      (?P<string> " (?: [^"\\] | \\. )*+ "? )
    | ^ ``` [^\r\n]*
    | [\v\f\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def json_text(data: str | bytes | bytearray) -> str:
    """Byte-order marks, odd spaces and a chat's ``` lines become blanks outside strings, as they do in a bot.

    A byte that is not text becomes U+FFFD. A player's name may hold one, and one that follows the JSON is dropped.
    """
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    text = text.lstrip("\ufeff").removesuffix("\ufffd")
    if text.isascii() and not any(sign in text for sign in "`\v\f"):
        return text
    return _STRING_OR_BLANK.sub(lambda found: found["string"] or " " * len(found[0]), text)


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

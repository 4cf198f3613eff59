"""The same bot with other numbers. What comes out is always a legal bot."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import webencodings

from catanbot.tournaments.tuning.weights import LARGEST_COUNT, Weight
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.pipeline import analyse
from catanbot_compiler.syntax.settings_note import read_depth, with_depth
from catanbot_compiler.syntax.source import BYTE_ORDER_MARK

_DIGITS = (3, 2, 1)  # significant ones; games cannot tell finer weights apart
_LINE_END = re.compile(r"(\r\n|\r|\n)")


class Rewritten(NamedTuple):
    text: str
    values: list[float]  # as they were written, after rounding


def is_legal(text: str, short_names: Mapping[str, str] | None = None) -> bool:
    try:
        analyse(text, short_names)
    except BotError:
        return False
    return True


def at_depth(text: str, depth: int) -> str:
    """The text, with a settings note for `depth` unless it plays at that depth already."""
    return text if read_depth(text) == depth else with_depth(text, depth)


def rewrite(
    text: str, weights: Sequence[Weight], values: Sequence[float], accepts: Callable[[str], bool] = is_legal
) -> Rewritten:
    """Near the limits on length or steps it gives up digits, and then the changes that take most room."""
    for digits in _DIGITS:
        rounded = [
            value if value == weight.value else float(f"{value:.{digits}g}")
            for weight, value in zip(weights, values, strict=True)
        ]
        if accepts(written := _written(text, weights, rounded)):
            return Rewritten(written, rounded)
    lengths = [len(_written(text, [weight], [value])) for weight, value in zip(weights, rounded, strict=True)]
    for place in sorted(range(len(weights)), key=lambda place: -lengths[place]):
        rounded[place] = weights[place].value
        if accepts(written := _written(text, weights, rounded)):
            break
    return Rewritten(written, rounded)


def in_style_of(original: str, tuned: str) -> str:
    """The code of `tuned`, which is normalised, with the notes, line ends and byte-order mark of `original`."""
    mark = BYTE_ORDER_MARK if original.startswith(BYTE_ORDER_MARK) else ""
    pieces = _LINE_END.split(original.removeprefix(mark))
    pieces[::2] = [
        old if old.startswith("```") else new.partition("#")[0] + "".join(old.partition("#")[1:])
        for old, new in zip(pieces[::2], tuned.split("\n"), strict=True)
    ]
    return mark + "".join(pieces)


def in_encoding_of(original: bytes, tuned: str, depth: int) -> bytes:
    """As `in_style_of`, for a file that is to play at `depth`. Bytes in its notes that are not text are kept too."""
    encoding = webencodings.decode(original, webencodings.UTF8)[1].codec_info.name
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    styled = in_style_of(at_depth(original.decode(encoding, errors), depth), at_depth(tuned, depth))
    return styled.encode(encoding, errors)


def _written(text: str, weights: Sequence[Weight], values: Sequence[float]) -> str:
    characters = list(text)  # a cell for each, so that offsets hold while cells grow and empty
    for weight, value in zip(weights, values, strict=True):
        if value == weight.value:
            continue
        digits = format(Decimal(repr(abs(value))).normalize(), "f")  # the language has no exponents
        if (
            weight.by_form
            and "." not in digits
            and (abs(value) <= LARGEST_COUNT or "." in text[weight.start : weight.end])
        ):
            digits += ".0"  # so that the next tuning finds it too
        first = weight.start
        if weight.sign is None:
            digits = f"-{digits}" if value < 0 else digits
        else:
            first = weight.sign
            characters[first] = "-" if value < 0 else "" if weight.sign_is_unary else "+"
        characters[weight.start : weight.end] = [digits, *[""] * (weight.end - weight.start - 1)]
        if text[:first].endswith("where"):  # as in `where-1` and `where.5`, whose digits would join the word
            characters[first] = f" {characters[first]}"
    return "".join(characters)

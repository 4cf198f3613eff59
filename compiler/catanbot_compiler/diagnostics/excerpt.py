"""Shows a place in a text on a terminal, safely, whatever characters the text holds."""

import unicodedata

WINDOW = 100  # characters of a long line
LEAD = 60  # of which this many come before the caret
TAB = "    "
ELLIPSIS = "..."


def locate(text: str, offset: int) -> tuple[int, int]:
    """The line and column of an offset, both from 1."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def printable(text: str) -> str:
    """The text with every control, invisible or unencodable character spelled out, as `<U+001B>`."""
    return text if text.isprintable() else "".join(map(_visible, text))


def excerpt(text: str, offset: int) -> tuple[str, str]:
    """The numbered line that holds `offset`, cut to a window if it is long, and a caret line to go under it."""
    if offset >= len(text):
        # The end of a text is easier to find after its last word than on an empty line.
        offset = len(text.rstrip())
    number, column = locate(text, offset)
    line = text[offset - column + 1 :].partition("\n")[0]
    start = max(0, min(column - 1 - LEAD, len(line) - WINDOW))
    end = start + WINDOW
    before = (ELLIPSIS if start else "") + printable(line[start : column - 1])
    after = printable(line[column - 1 : end]) + (ELLIPSIS if end < len(line) else "")
    gutter = f"  {number} "
    return f"{gutter}| {before}{after}".rstrip(), f"{' ' * len(gutter)}| {' ' * _width(before)}^"


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    if character == "\t":
        return TAB
    return " " if unicodedata.category(character) == "Zs" else f"<U+{ord(character):04X}>"


def _width(text: str) -> int:
    """How many terminal cells a printable text fills."""
    spacing = (character for character in text if unicodedata.category(character) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(character) in ("W", "F") else 1 for character in spacing)

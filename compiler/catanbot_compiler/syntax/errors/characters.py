"""Syntax errors for characters, quotations and number formats that the language does not have."""

import math
import re
import unicodedata
from decimal import Decimal

from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.language.builtins import RESOURCES
from catanbot_compiler.syntax.errors.parse_failure import SUM, ParseFailure

_KEYBOARD = {
    **dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}", "-"),
    **dict.fromkeys("\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}\N{DOT OPERATOR}\N{ASTERISK OPERATOR}", "*"),
    **dict.fromkeys("\N{DIVISION SIGN}\N{DIVISION SLASH}\N{FRACTION SLASH}", "/"),
    "\N{LESS-THAN OR EQUAL TO}": "<=",
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{NOT EQUAL TO}": "!=",
    "\N{ELEMENT OF}": "in",
}
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_QUOTED_WORD = re.compile(f"[{_QUOTES}]([A-Za-z_]+)[{_QUOTES}]")
_EXPONENT = re.compile(r"[eE][-+]?[0-9]{1,2}(?![0-9])")


def overflowing_number(here: ParseFailure) -> Diagnostic | None:
    for index in range(-len(here.before), 1):
        if here[index].kind == "number" and math.isinf(float(here[index].text)):
            return here.error("This number is too large to work with.", "Keep it under 309 digits.", at=index)
    return None


def foreign_character(here: ParseFailure) -> Diagnostic | None:
    character = here[0].text
    if (character.isascii() and character.isprintable()) or character in _QUOTES:
        return None
    point = f"U+{ord(character):04X}"
    name = unicodedata.name(character, "").lower()
    described = f"{character} ({point}, {name})" if name and character.isprintable() else f"The character {point}"
    if character == "\0":
        return here.error(f"{described} is not text.", "Delete it. If the file is UTF-16, save it as UTF-8.")
    if unicodedata.category(character) == "Cs":
        return here.error(f"{described} is what is left of damaged text.", "Retype it, and save the bot as UTF-8.")
    if character.isdecimal():
        return here.error(f"{described} is not one of the digits 0 to 9.", f"Write {int(character)}.")
    if character == "\N{SUPERSCRIPT TWO}":
        return here.error(f"{described} is not part of the language.", "Multiply the value by itself, as x * x.")
    plain = _KEYBOARD.get(character) or unicodedata.normalize("NFKC", character)
    if plain != character and plain.isascii():
        cause = f"{described} is typographic, and probably came with text pasted from a chat or a document."
        return here.error(cause, f"Replace it with the keyboard's {plain}")
    if character.isalpha():
        return here.error(f"{described} cannot be part of a name.", "Use the letters a to z and A to Z, digits and _.")
    hidden = "" if character.isprintable() else ", though an editor may not show it"
    return here.error(f"{described} may stand only in a note.", f"Delete it{hidden}.")


def quotation(here: ParseFailure) -> Diagnostic | None:
    if not here[0].text or here[0].text not in _QUOTES:
        return None
    if here.code.startswith("```", here[0].start):
        return here.error("A ``` fence is skipped only at the very start of a line.", "Remove the fence.")
    quoted = _QUOTED_WORD.match(here.code, here[0].start)
    if not quoted:
        return here.error("The language has no quoted text.", "Remove the quotes. A note starts with #.")
    word = shorten(quoted[1])
    comparison = f"{here.left(SUM, of=-1)} {here[-1]} " if here[-1].text in ("==", "!=") else ""
    if word.lower() in RESOURCES:
        return here.error("Resources are written without quotes.", f"Write {comparison}{word.lower()}.")
    return here.error("The language has no quoted text.", f"Write a name without quotes: {word}.")


def foreign_number(here: ParseFailure) -> Diagnostic | None:
    if here[-1].text == "." and here[-2].kind == "number" and here.touches(-1):
        return here.error(f"A number cannot end with a dot, as {here[-2]}. does.", f"Write {here[-2]} or {here[-2]}.0")
    number, after = here[-1], here[0]
    if number.kind != "number" or not here.touches(0):
        return None
    if exponent := _EXPONENT.match(here.code, after.start):
        written = shorten(f"{Decimal(number.text + exponent[0]):f}")
        return here.error(f"Numbers have no exponent, so there is no {number}{exponent[0]}.", f"Write {written}")
    if after.text == "," and here[1].kind == "number" and here.touches(1):
        thousands = len(here[1].text) == 3 and float(number.text) > 0
        fix = f"Write {number}{here[1]}" if thousands else f"Decimals take a dot: write {number}.{here[1]}"
        return here.error(f"A number cannot hold a comma, as {number},{here[1]} does.", fix)
    if re.fullmatch(r"(_[0-9]+)+", after.text):
        return here.error(
            "A number cannot hold an underscore.", f"Write {number}{shorten(after.text.replace('_', ''))}"
        )
    if after.text == "%" and not here[1].begins_value:
        return here.error("There are no percentages.", f"Write {shorten(f'{Decimal(number.text) / 100:f}')}")
    if after.kind == "number":
        return here.error("A number has at most one dot.", f"Write {number}, or put an operator before {after}.")
    return None

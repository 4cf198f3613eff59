"""Syntax refusals of single characters, quotations and numbers that the language does not have."""

import math
import re
import unicodedata
from decimal import Decimal

from catanbot_compiler.diagnostics.errors import Fault
from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.language.builtins import RESOURCES
from catanbot_compiler.syntax.errors.parse_failure import SUM, Stop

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


def endless_number(stop: Stop) -> Fault | None:
    for index in range(-len(stop.before), 1):
        if stop[index].kind == "number" and math.isinf(float(stop[index].text)):
            return stop.fault("This number is too large to work with.", "Keep it under 309 digits.", at=index)
    return None


def foreign_character(stop: Stop) -> Fault | None:
    character = stop[0].text
    if (character.isascii() and character.isprintable()) or character in _QUOTES:
        return None
    point = f"U+{ord(character):04X}"
    name = unicodedata.name(character, "").lower()
    described = f"{character} ({point}, {name})" if name and character.isprintable() else f"The character {point}"
    if character == "\0":
        return stop.fault(f"{described} is not text.", "Delete it. If the file is UTF-16, save it as UTF-8.")
    if unicodedata.category(character) == "Cs":
        return stop.fault(f"{described} is what is left of damaged text.", "Retype it, and save the bot as UTF-8.")
    if character.isdecimal():
        return stop.fault(f"{described} is not one of the digits 0 to 9.", f"Write {int(character)}.")
    if character == "\N{SUPERSCRIPT TWO}":
        return stop.fault(f"{described} is not part of the language.", "Multiply the value by itself, as x * x.")
    plain = _KEYBOARD.get(character) or unicodedata.normalize("NFKC", character)
    if plain != character and plain.isascii():
        cause = f"{described} is typographic, and probably came with text pasted from a chat or a document."
        return stop.fault(cause, f"Replace it with the keyboard's {plain}")
    if character.isalpha():
        return stop.fault(f"{described} cannot be part of a name.", "Use the letters a to z and A to Z, digits and _.")
    hidden = "" if character.isprintable() else ", though an editor may not show it"
    return stop.fault(f"{described} may stand only in a note.", f"Delete it{hidden}.")


def quotation(stop: Stop) -> Fault | None:
    if not stop[0].text or stop[0].text not in _QUOTES:
        return None
    if stop.code.startswith("```", stop[0].start):
        return stop.fault("A ``` fence is skipped only at the very start of a line.", "Remove the fence.")
    quoted = _QUOTED_WORD.match(stop.code, stop[0].start)
    if not quoted:
        return stop.fault("The language has no quoted text.", "Remove the quotes. A note starts with #.")
    word = shorten(quoted[1])
    comparison = f"{stop.left(SUM, of=-1)} {stop[-1]} " if stop[-1].text in ("==", "!=") else ""
    if word.lower() in RESOURCES:
        return stop.fault("Resources are written without quotes.", f"Write {comparison}{word.lower()}.")
    return stop.fault("The language has no quoted text.", f"Write a name without quotes: {word}.")


def foreign_number(stop: Stop) -> Fault | None:
    if stop[-1].text == "." and stop[-2].kind == "number" and stop.touches(-1):
        return stop.fault(f"A number cannot end with a dot, as {stop[-2]}. does.", f"Write {stop[-2]} or {stop[-2]}.0")
    number, after = stop[-1], stop[0]
    if number.kind != "number" or not stop.touches(0):
        return None
    if exponent := _EXPONENT.match(stop.code, after.start):
        written = shorten(f"{Decimal(number.text + exponent[0]):f}")
        return stop.fault(f"Numbers have no exponent, so there is no {number}{exponent[0]}.", f"Write {written}")
    if after.text == "," and stop[1].kind == "number" and stop.touches(1):
        thousands = len(stop[1].text) == 3 and float(number.text) > 0
        fix = f"Write {number}{stop[1]}" if thousands else f"Decimals take a dot: write {number}.{stop[1]}"
        return stop.fault(f"A number cannot hold a comma, as {number},{stop[1]} does.", fix)
    if re.fullmatch(r"(_[0-9]+)+", after.text):
        return stop.fault(
            "A number cannot hold an underscore.", f"Write {number}{shorten(after.text.replace('_', ''))}"
        )
    if after.text == "%" and not stop[1].begins_value:
        return stop.fault("There are no percentages.", f"Write {shorten(f'{Decimal(number.text) / 100:f}')}")
    if after.kind == "number":
        return stop.fault("A number has at most one dot.", f"Write {number}, or put an operator before {after}.")
    return None

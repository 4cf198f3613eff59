"""Syntax errors for numbers in a format that the language does not have."""

import math
import re
from decimal import Decimal

from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.number_formats import readings
from catanbot_compiler.diagnostics.wording import listing, shorten, write
from catanbot_compiler.syntax.errors.parse_failure import ParseFailure

_EXPONENT = re.compile(r"[eE][-+]?[0-9]{1,2}(?![0-9])")
_PUNCTUATED = re.compile(r"(?<![\w.])[0-9]++(?:(?:\. | \.|[,.'_ \u2019])[0-9]++)++")


def overflowing_number(here: ParseFailure) -> Diagnostic | None:
    for index in range(-len(here.before), 1):
        if here[index].kind == "number" and math.isinf(float(here[index].text)):
            return here.error("This number is too large to work with.", "Keep it under 309 digits.", at=index)
    return None


def punctuated_number(here: ParseFailure) -> Diagnostic | None:
    """`100 000`, `1,000`, `0,5`, `1_000` and the like."""
    offset = here[0].start
    number = next((each for each in _PUNCTUATED.finditer(here.code) if each.start() < offset < each.end()), None)
    if number is None or not (meant := readings(number[0])):
        return None
    cause = f"A number holds only digits and one dot, so there is no {shorten(number[0])}."
    if here.callee and re.fullmatch(r"[0-9]+ (?!0[0-9])[0-9.]+", number[0]):
        return here.error(cause, f"Write {shorten(meant[0])} for one number, or put a comma between two.")
    if len(meant) > 1:
        return here.error(cause, f"Write {listing(meant, 'or')}, whichever you mean.")
    return here.error(cause, write(meant[0]), edit=Edit(*number.span(), meant[0]))


def foreign_number(here: ParseFailure) -> Diagnostic | None:
    if here[-1].text == "." and here[-2].kind == "number" and here.touches(-1):
        return here.rewrite(f"A number cannot end with a dot, as {here[-2]}. does.", -2, -1, here[-2].text)
    number, after = here[-1], here[0]
    if number.kind != "number" or not here.touches(0):
        return None
    if exponent := _EXPONENT.match(here.code, after.start):
        plain = f"{Decimal(number.text + exponent[0]):f}"
        cause = f"Numbers have no exponent, so there is no {number}{exponent[0]}."
        return here.error(cause, write(plain), edit=Edit(number.start, exponent.end(), plain))
    if after.text == "%" and not here[1].begins_value:
        return here.rewrite("There are no percentages.", -1, 0, f"{Decimal(number.text + 'e-2'):f}")
    if after.kind == "number":
        return here.error("A number has at most one dot.")
    return None

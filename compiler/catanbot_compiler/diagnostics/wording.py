"""Small pieces of English that the error messages share."""

from collections.abc import Iterable

from catanbot_compiler.language.kinds import Kind

LONGEST_QUOTE = 80

# The name that an example gives to a variable of each kind.
USUAL_VARIABLE = {
    Kind.SEAT: "s",
    Kind.HEX: "h",
    Kind.CORNER: "c",
    Kind.EDGE: "e",
    Kind.HARBOUR: "p",
    Kind.RESOURCE: "r",
    Kind.DICE_TOTAL: "n",
}

_NUMERALS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def shorten(text: str) -> str:
    """The author's text on one line, without its middle if it is long."""
    text = " ".join(text.split())
    half = LONGEST_QUOTE // 2
    return text if len(text) <= LONGEST_QUOTE else f"{text[:half]} ... {text[-half:]}"


def write(code: str) -> str:
    """The fix that is to write some code. It has a full stop only where that cannot be taken for part of the code."""
    code = shorten(code)
    return f"Write {code}." if code[-1:].isalpha() or code.endswith((")", "]")) else f"Write {code}"


def listing(words: Iterable[str], conjunction: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def a(kind: Kind) -> str:
    if kind is Kind.GAME:
        return "the game"
    return f"an {kind.value}" if kind is Kind.EDGE else f"a {kind.value}"


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def values(count: int) -> str:
    numeral = _NUMERALS[count] if count < len(_NUMERALS) else count
    return f"{numeral} value" if count == 1 else f"{numeral} values"

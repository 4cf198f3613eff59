"""Syntax errors for characters and quotations that the language does not have."""

import re
import unicodedata

from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.spelling import nearest
from catanbot_compiler.diagnostics.wording import write
from catanbot_compiler.language.builtins import RESOURCES
from catanbot_compiler.syntax.errors.parse_failure import FACTOR, ParseFailure

_KEYBOARD = {
    **dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}", "-"),
    **dict.fromkeys("\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}\N{DOT OPERATOR}\N{ASTERISK OPERATOR}", "*"),
    **dict.fromkeys("\N{DIVISION SIGN}\N{DIVISION SLASH}\N{FRACTION SLASH}", "/"),
    "\N{LESS-THAN OR EQUAL TO}": "<=",
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{NOT EQUAL TO}": "!=",
    "\N{ELEMENT OF}": " in ",
    "\N{GREEK QUESTION MARK}": ";",
}
_POWERS = {"\N{SUPERSCRIPT TWO}": 2, "\N{SUPERSCRIPT THREE}": 3}
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_QUOTED_WORD = re.compile(f"[{_QUOTES}]([A-Za-z_]+)[{_QUOTES}]")
_QUOTED_BOT = re.compile(rf"\s*+[{_QUOTES}]++([^{_QUOTES}]++)[{_QUOTES}]++\s*+")
_BACKTICKS = re.compile(r"`{3,}(?:\w*(?= *$))?", re.MULTILINE)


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
        return here.rewrite(f"{described} is not one of the digits 0 to 9.", 0, 0, str(int(character)))
    if character in _POWERS and here[-1].ends_value and not here[1].text[:1].isnumeric():
        product = f"({' * '.join([here.left(FACTOR)] * _POWERS[character])})"
        return here.rewrite(f"{described} is not part of the language.", here.first_of_operand(-1, FACTOR), 0, product)
    if plain := _on_the_keyboard(here):
        cause = f"{described} is typographic, and probably came with text pasted from a chat or a document."
        return here.rewrite(cause, 0, 0, plain, f"Replace it with the keyboard's {plain.strip()}")
    if character.isalpha():
        cause = f"{described} cannot be part of a name."
        if edit := _look_alike(here):
            return here.error(cause, f"Retype the name: {edit.text}.", edit=edit)
        return here.error(cause, "Use the letters a to z and A to Z, digits and _.")
    if unicodedata.category(character) == "Cf":
        return here.rewrite(f"{described} is invisible, and may stand only in a note.", 0, 0, "", f"Delete {point}.")
    return here.error(f"{described} may stand only in a note.")


def quotation(here: ParseFailure) -> Diagnostic | None:
    start = here[0].start
    if not here[0].text or here[0].text not in _QUOTES:
        return None
    if whole := _QUOTED_BOT.fullmatch(here.code) if not here.code.startswith("```", start) else None:
        edit = Edit(start, len(here.code.rstrip()), whole[1])
        return here.error("A bot is written without quotes around it.", "Delete both quotes.", edit=edit)
    if fence := _BACKTICKS.match(here.code, start):
        cause = "A ``` fence is skipped only at the very start of a line."
        return here.error(cause, "Delete the fence.", edit=Edit(*fence.span(), ""))
    if quoted := _QUOTED_WORD.match(here.code, start):
        word = quoted[1]
        resource = [word] if word in RESOURCES else nearest(word, RESOURCES)
        if len(resource) == 1 or word in here.known_names:
            plain = word if word in here.known_names else resource[0]
            cause = f"{'Resources' if plain in RESOURCES else 'Names'} are written without quotes."
            return here.error(cause, write(plain), edit=Edit(*quoted.span(), plain))
    return here.error("The language has no quoted text.", "If this is a note, start it with #.")


def _on_the_keyboard(here: ParseFailure) -> str | None:
    character = here[0].text
    if character == "\N{MIDDLE DOT}" and here[-1].kind == here[1].kind == "number" and here.touches(0):
        return None  # a decimal point to some, and a product to others
    plain = _KEYBOARD.get(character) or unicodedata.normalize("NFKC", character)
    is_raised = unicodedata.decomposition(character).startswith(("<super>", "<sub>", "<circle>"))
    return plain if plain != character and plain.isascii() and not is_raised else None


def _look_alike(here: ParseFailure) -> Edit | None:
    """The known name that differs from the word here only in its foreign letters."""
    word = next(word for word in re.finditer(r"\w+", here.code) if word.start() <= here[0].start < word.end())
    pattern = re.compile("".join(letter if letter.isascii() else "[A-Za-z]" for letter in word[0]))
    names = [name for name in here.known_words if pattern.fullmatch(name)]
    has_evidence = sum(letter.isascii() for letter in word[0]) > len(word[0]) / 2
    return Edit(*word.span(), names[0]) if len(names) == 1 and has_evidence else None

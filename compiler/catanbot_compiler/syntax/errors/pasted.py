"""Syntax errors that come from copying a bot out of a chat or a web page. These read the text, not its tokens."""

import html
import re

from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.syntax.lexer import is_prose, known_names, names_a_value
from catanbot_compiler.syntax.source import INVISIBLE, NOTE, without_blanks

_FENCED_BLOCK = re.compile(r"^```[^\n]*\n(?s:.*?)^```[^\n]*", re.MULTILINE)
_TILDES = re.compile(r"~{3,}+(?P<tag> *+[A-Za-z][\w+-]*+(?= *$))?", re.MULTILINE)
_ENTITY = re.compile(r"&(?:amp;)*+(?:#?\w{2,8};|(?<=;))")
_TAG = re.compile(r"</?(?:br|pre|code|div|span) ?/?>|</p>", re.IGNORECASE)
_HIDDEN_IN_A_WORD = re.compile(rf"[\w.<>=!]++(?:(?P<hidden>[{INVISIBLE}])++[\w.=]++)*+")
_ESCAPE = re.compile(r"\\(?=[-_*+.()\[\]<>#]| *\n)")


def chat_reply(text: str, error: Diagnostic) -> Diagnostic | None:
    """A fenced block with prose around it."""
    blocks = list(_FENCED_BLOCK.finditer(text))
    around = [lines for part in _FENCED_BLOCK.split(text) if (lines := without_blanks(part).strip().splitlines())]
    if not blocks or not around or not all(is_prose(lines[0]) for lines in around):
        return None
    cause = "This looks like a whole reply from a chat, and the words around its ``` fences are not a formula."
    if len(blocks) > 1:
        return Diagnostic("syntax", error.offset, cause, "Keep only the fenced block that holds the bot.")
    (block,) = blocks
    notes = (note[0] for note in NOTE.finditer(text) if not block.start() <= note.start() < block.end())
    edit = Edit(0, len(text), "".join(f"{line}\n" for line in (*notes, block[0])))
    return Diagnostic("syntax", error.offset, cause, "Keep only the fenced block.", edit)


def html_entities(text: str, error: Diagnostic) -> Diagnostic | None:
    """The fix is for all of them, since the ; and # of a later one would mislead any other fix."""
    first = _ENTITY.match(text, error.offset)
    if not first or (plain := _unescaped(first)) == first[0]:
        return None
    cause = f"{shorten(first[0])} is HTML, and came with text copied from a web page."
    fix = f"Write {plain if plain.strip() else 'a space'} in its place, and likewise for any others."
    edit = Edit(error.offset, len(text), _ENTITY.sub(_unescaped, text[error.offset :]))
    return Diagnostic("syntax", error.offset, cause, fix, edit)


def damage(text: str, error: Diagnostic) -> Diagnostic:
    """A better error than the parser's, if copying damaged the text at that place."""
    offset = error.offset

    def instead(cause: str, fix: str, start: int, end: int, replacement: str) -> Diagnostic:
        return Diagnostic("syntax", offset, cause, fix, Edit(start, end, replacement))

    if text.startswith("~~~", offset):
        cause = "This is a Markdown fence, and only a fence of backticks is skipped."
        return instead(cause, "Delete each ~~~ fence.", offset, *_without_tildes(text, offset))
    if tag := _touching(_TAG, text, offset):
        return instead(f"{tag[0]} is HTML, and came with text copied from a web page.", "Delete it.", *tag.span(), "")
    if _ESCAPE.match(text, offset):
        return instead(
            "The language has no \\, and needs none to carry on a line.", "Delete it.", offset, offset + 1, ""
        )
    if (word := _touching(_HIDDEN_IN_A_WORD, text, offset)) and word["hidden"]:
        point, whole = f"U+{ord(word['hidden']):04X}", re.sub(f"[{INVISIBLE}]", "", word[0])
        return instead(f"An invisible character, {point}, splits a word here.", f"Delete {point}.", *word.span(), whole)
    return error


def _without_tildes(text: str, start: int) -> tuple[int, str]:
    """Where the last fence ends, and the text from `start` to there without the fences and their language tags."""
    code, kept = without_blanks(text), ""
    names = known_names(code)
    for fence in _TILDES.finditer(code, start):
        kept += text[start : fence.start()]
        start = fence.start("tag") if names_a_value(fence[0], names) else fence.end()
    return start, kept


def _unescaped(entity: re.Match[str]) -> str:
    """Text that has passed through two pages is escaped twice."""
    return html.unescape(re.sub("^&(?:amp;)+", "&", entity[0]))


def _touching(pattern: re.Pattern[str], text: str, offset: int) -> re.Match[str] | None:
    return next((found for found in pattern.finditer(text) if found.start() <= offset < found.end()), None)

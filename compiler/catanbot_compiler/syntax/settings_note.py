"""Reads and writes the settings note, `# catanbot: depth=2`, without parsing the bot."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from catanbot_compiler.diagnostics.errors import BotError, Diagnostic, Edit
from catanbot_compiler.diagnostics.spelling import nearest
from catanbot_compiler.diagnostics.wording import listing, shorten
from catanbot_compiler.syntax.source import BYTE_ORDER_MARK, NOTE, normalise
from catanbot_runtime.abi import MAX_DEPTH

DEFAULT_DEPTH = 1

_DEPTHS = {str(depth): depth for depth in range(1, MAX_DEPTH + 1)}

# Chat and word processors bring these. Each stands for one character, so that offsets stay the same.
_PLAIN = str.maketrans("\u200b\u2060\ufeff\uff1a\uff1d", "   :=")

# This is loose on purpose, and `_mistake` is strict. It ends before any second `#`, which starts an ordinary remark.
_HEADED = re.compile(
    r"""
    \#++ [\s!]*+ catanbot \s*+ : \s*+
    (?P<body>
        (?P<name> [^\W\d]\w*+ ) \s*+ (?P<sign> [:=]*+ ) \s*+ (?P<value> [^\s,;\#]*+ )
        (?: [\s,;]*+ (?P<rest> [^\#]*[^\s\#] ) | [\s,;]*[,;] )?
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ONLY_SETTINGS = re.compile(r"(?:(?:\w++\s*+=\s*+[^\s,;]++|think_longer)[\s,;]*+)++")
_NUMBER = re.compile(r"[0-9][0-9.]*|one|two|three|four", re.IGNORECASE)
_NEAR_MISS = re.compile(
    r"""
    (?: \#++ \s*+ (?: catan\w*+ (?:[ -]bot)? \W*+ )? depth \s*+ [:=]++  # another heading, or none
      | \#++ \s*+ catanbot [\s:-]++ depth
      | (?P<buried> .+? \b catanbot \s*+ : \s*+ | \#++ \s*+ catanbot \s*+ : [^\#]+? \b ) depth \s*+ =
    ) \s*+ (?P<value> [0-9]++ ) [.;]?+ (?= \s*+ (?: \# | $ ) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_AS_CODE = re.compile(
    r"(?:let\s+)?(?:catanbot\s*:?\s*)?depth *[:=] *(?P<value>[0-9]+) *(?:;|$)", re.IGNORECASE | re.MULTILINE
)


class Suggestion(NamedTuple):
    fix: str
    edit: Edit | None


def read_depth(text: str) -> int:
    """The depth that a bot's settings note gives, or 1 if it has none. A bad note raises `BotError`."""
    text = normalise(text)
    notes = _settings_notes(text)
    depth, mistakes = None, []
    for note in notes:
        if mistake := _mistake(note):
            # Beside another settings note, a mended one might only disagree.
            mistakes.append(mistake if len(notes) == 1 else replace(mistake, edit=None))
        elif depth not in (None, _value(note)):
            cause = f"This sets the depth to {_value(note)}, but it is already set to {depth}."
            mistakes.append(Diagnostic("duplicate", note.start("name"), cause, "Keep the one that you mean."))
        else:
            depth = _value(note)
    if mistakes:
        raise BotError.from_diagnostics(text, mistakes)
    return _DEPTHS[depth] if depth else DEFAULT_DEPTH


def with_depth(text: str, depth: int) -> str:
    """The text with its settings note replaced, or with one as a new first line. All else stays as it is."""
    if str(depth) not in _DEPTHS:
        raise ValueError(f"depth must be from 1 to {MAX_DEPTH}, not {depth!r}")
    notes = _settings_notes(text)
    for note in reversed(notes):
        text = _rewritten(note, depth).apply(text)
    if notes:
        return text
    start = len(text) - len(text.lstrip(BYTE_ORDER_MARK))
    line_end = re.search(r"\r\n?|\n", text)
    return Edit(start, start, note_for(depth) + (line_end[0] if line_end else "\n")).apply(text)


def note_for(depth: int | str) -> str:
    return f"# catanbot: depth={depth}"


def setting_as_code(code: str, start: int) -> Suggestion | None:
    """The note to write, if the statement at `start` is one like `depth: 2` and nothing else names a depth."""
    found = _AS_CODE.match(code, start)
    if not found or len(re.findall(r"\bdepth\b", code, re.IGNORECASE)) > 1:
        return None
    end = start + len(found[0].rstrip())
    return _suggestion(found["value"], start, end, "\n" if code[end:].partition("\n")[0].strip() else "")


def near_misses(text: str) -> Iterator[tuple[int, Suggestion]]:
    """Each note like `# depth=2` in a bot without a settings note, with its offset."""
    for note in () if _settings_notes(text) else NOTE.finditer(text):
        if (found := _NEAR_MISS.match(note[0].translate(_PLAIN))) and found["value"] != str(DEFAULT_DEPTH):
            if found["buried"]:  # it may have been switched off on purpose
                yield note.start(), Suggestion("To set it, give the settings a line of their own, after #.", None)
            else:
                yield note.start(), _suggestion(found["value"], note.start(), note.start() + found.end(), "")


def _suggestion(value: str, start: int, end: int, ending: str) -> Suggestion:
    if value not in _DEPTHS:
        return Suggestion(f"Write a settings note, as {note_for(2)}. The depth is from 1 to {MAX_DEPTH}.", None)
    return Suggestion(f"Write the settings note instead: {note_for(value)}", Edit(start, end, note_for(value) + ending))


def _settings_notes(text: str) -> list[re.Match[str]]:
    plain = text.translate(_PLAIN)
    headed = (_HEADED.match(plain, *note.span()) for note in NOTE.finditer(text))
    return [note for note in headed if note and _is_meant_as_settings(note)]


def _is_meant_as_settings(note: re.Match[str]) -> bool:
    """`# catanbot: depth 2` is, and a title such as `# catanbot: depth 2 search` is not."""
    if _means_depth(note):
        has_words = note["rest"] and not _ONLY_SETTINGS.fullmatch(note["rest"])
        return "=" in note["sign"] or bool(_NUMBER.fullmatch(note["value"]) and not has_words)
    return bool(_ONLY_SETTINGS.fullmatch(note["body"]))


def _means_depth(note: re.Match[str]) -> bool:
    return note["name"] == "depth" or bool(nearest(note["name"], ["depth"]))


def _value(note: re.Match[str]) -> str:
    return note["value"].removesuffix(".")


def _rewritten(note: re.Match[str], depth: int | str) -> Edit:
    """Whatever else the note says becomes a remark."""
    remark = note["rest"] if _means_depth(note) else note["body"]
    return Edit(
        note.start(), note.start() + len(note[0].rstrip()), note_for(depth) + (f"  # {remark}" if remark else "")
    )


def _mistake(note: re.Match[str]) -> Diagnostic | None:
    value, has_more = _value(note), "=" in (note["rest"] or "")
    edit = _rewritten(note, value) if value in _DEPTHS and _means_depth(note) and not has_more else None
    fix = f"Write {shorten(edit.text)}" if edit else f"Write it as {note_for(2)} is, with any remark after a second #."
    if note["name"].lower() != "depth":
        cause = f"The settings note has no {shorten(note['name'])}: its only setting is depth."
        return Diagnostic("unknown_name", note.start("name"), cause, fix, edit)
    if note["sign"] != "=":
        return Diagnostic("syntax", note.start("sign"), "A setting has = between its name and its value.", fix, edit)
    if value not in _DEPTHS:
        cause = f"The depth is a whole number from 1 to {MAX_DEPTH}, not {shorten(value) or 'nothing'}."
        return Diagnostic("wrong_kind", note.start("value"), cause, f"Write {listing(_DEPTHS, 'or')}.")
    if note["rest"]:
        cause = "A settings note holds one depth, and nothing else."
        return Diagnostic("unknown_name" if has_more else "syntax", note.start("rest"), cause, fix, edit)
    return None

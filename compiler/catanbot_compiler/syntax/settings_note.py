"""Reads and writes the settings note, `# catanbot: depth=2`, without parsing the bot."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from catanbot_compiler.diagnostics.errors import BotError, Code, Diagnostic, Edit
from catanbot_compiler.diagnostics.spelling import nearest
from catanbot_compiler.diagnostics.wording import listing, shorten
from catanbot_compiler.syntax.source import BYTE_ORDER_MARK, NOTE, normalise
from catanbot_runtime.abi import MAX_DEPTH

DEFAULT_DEPTH = 1

_DEPTHS = {str(depth): depth for depth in range(1, MAX_DEPTH + 1)}
_CALLERS_SETTINGS = ("think_longer", "guard", "seed")

# Chat and word processors bring these. Each stands for one character, so that offsets stay the same.
_PLAIN = str.maketrans("\u200b\u2060\ufeff\uff1a\uff1d", "   :=")

# These are loose on purpose: they find all that a person would take for the note, and `_mistake` is strict.
_HEADING = re.compile(r"#++[\s!]*+(?P<word>catan[ _-]bot|\w++)\s*+(?P<colon>[-:=,.;]?+)\s*+", re.IGNORECASE)
_SETTING = re.compile(r"-*+(?P<name>[^\W\d][\w-]*+)\s*+(?P<sign>[:=]*+)\s*+(?P<value>[^\s,;#]*+)[\s,;]*+")
_BURIED = re.compile(r"\bcatanbot\s*+:\s*+depth\s*+=\s*+\d++\s*+$", re.IGNORECASE)
_AS_CODE = re.compile(
    r"(?:let\s+)?(?:catanbot\s*:?\s*)?depth *[:=] *(?P<value>[0-9]+) *(?:;|$)", re.IGNORECASE | re.MULTILINE
)
_UNHEADED = re.compile(r"#+\s*depth\s*[:=]\s*(?P<value>[0-9]+)\s*", re.IGNORECASE)


class Suggestion(NamedTuple):
    fix: str
    edit: Edit | None


class _Note(NamedTuple):
    """A note that is meant as settings. `text` ends before any second `#`, which starts an ordinary remark."""

    start: int
    text: str
    heading: re.Match[str]
    first: re.Match[str]

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read_depth(text: str) -> int:
    """The depth that a bot's settings note gives, or 1 if it has none. A bad note raises `BotError`."""
    text = normalise(text)
    depths: list[int] = []
    mistakes = list(_buried(text))
    for note in _settings_notes(text):
        for offset, found in _depths_in(note):
            if isinstance(found, Diagnostic):
                mistakes.append(found)
            elif depths and found != depths[0]:
                cause = f"This sets the depth to {found}, but it is already set to {depths[0]}."
                mistakes.append(Diagnostic("duplicate", offset, cause, "Keep the one that you mean."))
            else:
                depths.append(found)
    if mistakes:
        raise BotError.from_diagnostics(text, mistakes)
    return depths[0] if depths else DEFAULT_DEPTH


def with_depth(text: str, depth: int) -> str:
    """The text with its settings note replaced, or with one as a new first line. All else stays as it is."""
    if str(depth) not in _DEPTHS:
        raise ValueError(f"depth must be from 1 to {MAX_DEPTH}, not {depth!r}")
    notes = list(_settings_notes(text))
    for note in reversed(notes):
        text = Edit(note.start, note.end, note_for(depth)).apply(text)
    if notes:
        return text
    start = len(text) - len(text.lstrip(BYTE_ORDER_MARK))
    return Edit(start, start, note_for(depth) + ("\r\n" if "\r\n" in text else "\n")).apply(text)


def note_for(depth: int | str) -> str:
    return f"# catanbot: depth={depth}"


def setting_as_code(code: str, start: int) -> Suggestion | None:
    """The note to write, if the statement at `start` is one like `depth: 2` and nothing else names a depth."""
    found = _AS_CODE.match(code, start)
    if not found or len(re.findall(r"\bdepth\b", code, re.IGNORECASE)) > 1:
        return None
    end = start + len(found[0].rstrip())
    return _suggestion(found["value"], start, end, "\n" if code[end:].partition("\n")[0].strip() else "")


def unheaded_notes(text: str) -> Iterator[tuple[int, Suggestion]]:
    """Each note like `# depth=2` in a bot without a settings note, with its offset."""
    for note in () if any(_settings_notes(text)) else NOTE.finditer(text):
        if (found := _UNHEADED.fullmatch(note[0])) and found["value"] != str(DEFAULT_DEPTH):
            yield note.start(), _suggestion(found["value"], *note.span(), "")


def _suggestion(value: str, start: int, end: int, ending: str) -> Suggestion:
    if value not in _DEPTHS:
        return Suggestion(f"Write a settings note, as {note_for(2)}. The depth is from 1 to {MAX_DEPTH}.", None)
    return Suggestion(f"Write the settings note instead: {note_for(value)}", Edit(start, end, note_for(value) + ending))


def _settings_notes(text: str) -> Iterator[_Note]:
    for found in NOTE.finditer(text):
        note = found[0].translate(_PLAIN)
        if heading := _HEADING.match(note):
            note = (heading[0] + note[heading.end() :].partition("#")[0]).rstrip()
            first = _SETTING.match(note, heading.end())
            if first and _is_meant_as_settings(heading["word"].lower(), first):
                yield _Note(found.start(), note, heading, first)


def _is_meant_as_settings(heading: str, first: re.Match[str]) -> bool:
    """`# catanbot: depth 2` is, and `# catanbot: my first bot` is not."""
    name, value = first["name"].lower(), first["value"]
    if heading != "catanbot":
        return name == "depth" and value[:1].isdigit() and (heading == "catan" or bool(nearest(heading, ["catanbot"])))
    if "=" in first["sign"]:
        return True
    is_all = first.end() == len(first.string)
    if name in ("depth", *_CALLERS_SETTINGS):
        return is_all or value[:1].isdigit()
    return is_all and (name + value)[-1].isdigit() and bool(nearest(name, ["depth"]))


def _depths_in(note: _Note) -> Iterator[tuple[int, int | Diagnostic]]:
    """Each setting's offset, with its depth or its mistake. The first mistake ends the note."""
    position = note.first.start()
    while position < len(note.text):
        setting = _SETTING.match(note.text, position)
        if position > note.first.start() and not (setting and setting["sign"]):
            cause = "A settings note holds only settings."
            edit = Edit(note.start + position, note.start + position, "# ")
            yield edit.start, Diagnostic("syntax", edit.start, cause, "Put a second # before this remark.", edit)
            return
        assert setting is not None
        mistake = _mistake(note, setting)
        yield note.start + position, mistake or _DEPTHS[setting["value"].removesuffix(".")]
        if mistake:
            return
        position = setting.end()


def _mistake(note: _Note, setting: re.Match[str]) -> Diagnostic | None:
    name, value = setting["name"].lower(), setting["value"].removesuffix(".")

    def refusal(code: Code, position: int, cause: str, fix: str | None = None) -> Diagnostic:
        if fix or value not in _DEPTHS:
            return Diagnostic(code, note.start + position, cause, fix or f"Write it as {note_for(2)} is written.")
        start, written = (0, note_for(value)) if setting.start() == note.first.start() else (setting.start(), "")
        edit = Edit(note.start + start, note.start + setting.end("value"), written or f"depth={value}")
        return Diagnostic(code, note.start + position, cause, f"Write {edit.text}", edit)

    if name != "depth":
        cause = f"The settings note has no {shorten(name)}: its only setting is depth."
        if name in _CALLERS_SETTINGS:
            return refusal("unknown_name", setting.start(), cause, f"Remove it. Whoever seats the bot sets {name}.")
        return refusal("unknown_name", setting.start(), cause, None if nearest(name, ["depth"]) else "Remove it.")
    if note.heading["word"].lower() != "catanbot" or note.heading["colon"] != ":":
        return refusal("syntax", note.heading.start("word"), "A settings note starts with catanbot and a colon.")
    if setting["sign"] != "=":
        return refusal("syntax", setting.start("sign"), "A setting has = between its name and its value.")
    if value not in _DEPTHS:
        cause = f"The depth is a whole number from 1 to {MAX_DEPTH}, not {shorten(value) or 'nothing'}."
        return refusal("wrong_kind", setting.start("value"), cause, f"Write {listing(_DEPTHS, 'or')}.")
    return None


def _buried(text: str) -> Iterator[Diagnostic]:
    """Settings at the end of another note may be meant, or may have been switched off."""
    for note in NOTE.finditer(text):
        found = _BURIED.search(note[0])
        if found and note[0][: found.start()].translate(_PLAIN).lstrip("#").replace("!", "").strip():
            cause = "These settings are inside another note, where they would do nothing."
            fix = "Give them a line of their own, starting with #, or remove them."
            yield Diagnostic("syntax", note.start() + found.start(), cause, fix)

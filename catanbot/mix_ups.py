"""What a refused file really is, and which file a missing one was meant to be."""

import codecs
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from catanbot_runtime.formats.json_text import decoded, with_plain_blanks

_PLAIN_TEXT = "; save it as plain text, in UTF-8"
_UNPACK = "; unpack it first"
_BYTES_LOOKED_AT = 100_000
_SIGNATURES = {
    rb"\{\\rtf": ("a rich text (RTF) document", _PLAIN_TEXT),
    rb"PK\x03\x04.*(word/|opendocument\.text)": ("a word processor's document", _PLAIN_TEXT),
    rb"\xd0\xcf\x11\xe0": ("a Microsoft Office document", _PLAIN_TEXT),
    rb"%PDF-": ("a PDF document", _PLAIN_TEXT),
    rb"PK\x03\x04": ("a zip archive", _UNPACK),
    rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf": ("a compressed file", _UNPACK),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": ("a picture", ""),
    rb"SQLite format 3\0.{52}Ctan": ("a tournament's file", "; give its path to replay, why or show, with --game N"),
    rb"SQLite format 3\0": ("a SQLite database", ""),
    rb"version https://git-lfs": ("a Git LFS pointer", "; fetch the file itself with git lfs pull"),
    rb"\0+\Z": ("nothing but zero bytes", "; a crash or a failed copy leaves such a file"),
    rb"(?i:\s*<(!doctype html|html))": ("a web page", "; download the raw file instead"),
    rb"\s*<(\?xml|svg)": ("an SVG picture or other XML", ""),
}
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_ADDED_SUFFIXES = ("", ".bot", ".json", ".txt", ".rtf", ".docx")


def wrong_sort(data: bytes, sort: str) -> str | None:
    """Why `data` is no `sort`, if it is plainly something else. Ask only about a file that has been refused."""
    start = data[:_BYTES_LOOKED_AT].removeprefix(codecs.BOM_UTF8)
    for signature, (found, advice) in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return f"it is {found}, not a {sort}{advice}"
    return _not_a_bot(start) if sort == "bot" else None


def is_record(data: bytes) -> bool:
    """Told by keys that no view has, rather than by parsing, so that a record cut short is refused as a record."""
    text = decoded(data)
    return '"settings"' in text or '"moves"' in text


def _not_a_bot(data: bytes) -> str | None:
    text = with_plain_blanks(decoded(data))
    if _JSON_OBJECT.match(text):
        found = "a game record" if is_record(data) else "a view" if '"board"' in text else "JSON"
        return f"it is {found}, not a bot"
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "it is in UTF-32; save it as UTF-8"
    if re.match(rb"(\0[\t-~]){2}|([\t-~]\0){2}", data):
        return "it is in UTF-16 without a byte-order mark; save it as UTF-8"
    return None


def similar_file_name(missing: Path) -> str | None:
    """A look-alike in the same folder, quoted: Notepad hides a .txt, and macOS spells an accent as two characters."""
    wanted = {_as_seen(missing.name + suffix) for suffix in _ADDED_SUFFIXES}
    with suppress(OSError):
        for name in sorted(path.name for path in missing.parent.iterdir()):
            if name != missing.name and _as_seen(name) in wanted:
                # Where the two would print alike, their difference is spelt out.
                return ascii(name) if _as_seen(name) == _as_seen(missing.name) else repr(name)
    return None


def _as_seen(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()

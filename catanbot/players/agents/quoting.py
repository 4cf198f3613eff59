"""Quotes what an agent wrote, as one line of printable text with a limited length."""

import re

from catanbot_compiler.diagnostics.excerpt import printable

_MAX_QUOTE_LENGTH = 160
_MAX_LOG_LINES, _MAX_LOG_LINE_LENGTH = 12, 240

# A stack trace would push its own error out of the excerpt, so only its three innermost frames or lines are kept.
_INNERMOST_FIRST = re.compile(r"^((?:[ \t]+at .*\n){3})(?:[ \t]+at .*\n)+", re.MULTILINE)  # Java, Node and .NET
_INNERMOST_LAST = re.compile(r"^(?:[ \t]++(?!at ).*\n)+((?:[ \t]++(?!at ).*\n){3})", re.MULTILINE)  # Python


def clipped(value: object, length: int = _MAX_QUOTE_LENGTH) -> str:
    text = printable(str(value)[: length + 1])  # cut before escaping, which makes the text longer
    return text if len(text) <= length else f"{text[:length]}..."


def quoted(line: bytes) -> str:
    return f"`{clipped(line.decode(errors='replace').strip())}`"


def log_excerpt(log: bytes) -> str:
    """The last lines of a log with ` | ` between them, or "" if it has none. Lines of carets alone are left out."""
    text = "".join(f"{line}\n" for line in log.decode(errors="replace").splitlines() if line.strip(" \t^~"))
    lines = _INNERMOST_LAST.sub(r"\1", _INNERMOST_FIRST.sub(r"\1", text)).splitlines()
    return " | ".join(clipped(line.strip(), _MAX_LOG_LINE_LENGTH) for line in lines[-_MAX_LOG_LINES:])

"""Finding and reading a user's files. Every failure becomes a `BadFile`, which names the file."""

import os
import sqlite3
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.errors import FormatError

STANDARD_INPUT = "-"

_MEGABYTE = 1_000_000
_ADDED_SUFFIXES = ("", ".bot", ".json", ".txt", ".rtf", ".docx")


class BadFile(Exception):
    """A file that cannot be read or written, or whose contents are refused."""

    def __init__(self, path: str | Path, problem: str | BotError) -> None:
        super().__init__(path, problem)
        self.path, self.problem = str(path), problem

    def __str__(self) -> str:
        """Safe for a terminal, whatever the name and the contents."""
        if isinstance(self.problem, BotError):
            return self.problem.render(self.path)
        return printable(f"{self.path}: {self.problem}")

    def to_dict(self) -> dict[str, object]:
        if isinstance(self.problem, BotError):
            return {"file": self.path, **self.problem.to_dict()}
        return {"file": self.path, "code": "bad_file", "message": self.problem}


@contextmanager
def as_bad_file(path: str | Path) -> Iterator[None]:
    """Raises a refusal of the file's contents, or an `OSError`, again as a `BadFile`."""
    try:
        yield
    except BotError as error:
        raise BadFile(path, error) from None
    except FormatError as error:
        raise BadFile(path, str(error)) from None
    except OSError as error:
        raise BadFile(path, (error.strerror or str(error)).lower()) from None


def read_file(path: str, kind: str, *, most_megabytes: int) -> bytes:
    """The contents of a file, or of standard input for `-`. `kind` says in messages what it should hold."""
    most = most_megabytes * _MEGABYTE
    too_big = BadFile(path, f"it is over {most_megabytes} MB, far too big to be a {kind}")
    with as_bad_file(path):
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(most + 1) if sys.stdin else b""
        elif not path:
            raise BadFile("''", f"the path is empty; name a {kind} file")
        elif not Path(path).exists() and (meant := similar_file_name(Path(path))):
            raise BadFile(path, f"no such file, but its folder has {meant}")
        elif Path(path).is_dir():
            raise BadFile(path, f"it is a folder; name a {kind} file in it")
        elif is_database(Path(path)):
            raise BadFile(path, f"it is an SQLite database, and not a {kind}")
        elif Path(path).stat().st_size > most:
            raise too_big
        else:
            with Path(path).open("rb") as file:
                data = file.read(most + 1)  # a pipe has no size to check
    if len(data) > most:
        raise too_big
    return data


def is_database(path: Path) -> bool:
    """Call this before opening a user's file: closing a database any other way drops the process's locks on it."""
    if not path.is_file():
        return False  # reading from a pipe would use it up
    try:
        # With `immutable`, SQLite neither waits for a writer nor touches a journal.
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
            return bool(connection.execute("PRAGMA page_count").fetchone()[0])
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # a damaged database is still one
        return getattr(error, "sqlite_errorcode", 0) not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN)


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, which before Python 3.13 raises `RuntimeError` for a loop of links."""
    return Path(os.path.realpath(path))


def similar_file_name(missing: Path) -> str | None:
    """A look-alike in the same folder, quoted: Notepad hides a .txt, and macOS spells an accent as two characters."""
    wanted = {_as_seen(missing.name + suffix) for suffix in _ADDED_SUFFIXES}
    with suppress(OSError):
        for name in sorted(path.name for path in missing.parent.iterdir()):
            if name != missing.name and _as_seen(name) in wanted:
                # Where the two would print alike, escapes show the difference.
                return ascii(name) if _as_seen(name) == _as_seen(missing.name) else repr(name)
    return None


def _as_seen(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()

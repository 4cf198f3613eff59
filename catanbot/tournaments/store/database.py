"""The file as SQLite sees it: telling ours from others, and what its errors mean to a user."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from catanbot.support.files import BadFile, as_bad_file
from catanbot_runtime.errors import FormatError

APPLICATION_ID = int.from_bytes(b"Ctan")
FILE_FORMAT = 1

_SQLITE_MAGIC = b"SQLite format 3\0"
_PATIENCE_MS = 30_000  # for a reader to finish, or for a writer to commit
_FOREIGN = "it is not a catanbot tournament file, and is left as it is"
_STOPPED = "what was stored is safe, and the same command resumes"
_MEANINGS = {
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_BUSY: "another run or program is using it; try again when that has ended",
    sqlite3.SQLITE_FULL: f"the disk is full; {_STOPPED} once there is room",
    sqlite3.SQLITE_IOERR: f"it could not be read or written, as when the disk or a quota is full; {_STOPPED}",
    sqlite3.SQLITE_READONLY: "it, or its folder, is read-only",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check the permissions on it and its folder, and the free space",
}


def damage(detail: object) -> FormatError:
    return FormatError(f"it is damaged ({detail}), and is left as it is")


@contextmanager
def errors_blamed_on(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong with the file into a `BadFile`."""
    with as_bad_file(path):
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's complaint may quote damaged text
            meaning = _MEANINGS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            raise (FormatError(meaning) if meaning else damage(error)) from None


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False  # reading from a pipe would use it up
    with path.open("rb") as file:
        return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC


def connect(path: Path, *, create: bool) -> sqlite3.Connection:
    """To a file that is ours, or with `create` to one that is empty.

    Even a reader asks for write access, which it takes to roll back a commit that was cut short.
    """
    if create and not path.exists():
        if path.parent.is_file():
            raise BadFile(path.parent, "it is a file, where a folder is needed")
        path.parent.mkdir(parents=True, exist_ok=True)
    elif path.is_dir():
        raise FormatError("it is a folder; name a file")
    elif path.stat() and not path.is_file():
        raise FormatError(_FOREIGN)
    address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
    connection = sqlite3.connect(address, uri=True, isolation_level=None, timeout=_PATIENCE_MS / 1000)
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        _check_format(connection, path, may_be_empty=create)
    except BaseException:
        connection.close()
        raise
    return connection


def claim(connection: sqlite3.Connection) -> None:
    """Take the right to write, or fail at once. It keeps out other runs but not readers, and dies with the process."""
    connection.execute("PRAGMA busy_timeout = 0")
    connection.execute("BEGIN IMMEDIATE")
    connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")


def is_blank(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def create_tables(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FILE_FORMAT}")
    # One at a time, because `executescript` would commit first.
    for statement in (files(__package__) / "schema.sql").read_text(encoding="utf-8").split(";"):
        connection.execute(statement)


def check_pages(connection: sqlite3.Connection) -> None:
    (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise damage(str(verdict).splitlines()[-1])


def _check_format(connection: sqlite3.Connection, path: Path, *, may_be_empty: bool) -> None:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID:
        if not (may_be_empty and path.stat().st_size == 0):
            raise FormatError(_FOREIGN)
    elif version > FILE_FORMAT:
        raise FormatError(f"it is in format {version} and this catanbot reads format {FILE_FORMAT}; upgrade catanbot")
    elif version != FILE_FORMAT or is_blank(connection):
        raise damage("its header is not that of any format")
    elif path.stat().st_size % connection.execute("PRAGMA page_size").fetchone()[0]:
        raise damage("it is cut short")  # SQLite would fill the rest of the last page with zeros

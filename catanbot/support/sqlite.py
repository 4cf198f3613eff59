"""Opening one of catanbot's SQLite files: identifying it, locking it, migrating it, and explaining SQLite's errors."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from catanbot.support.atomic_write import make_folder
from catanbot.support.files import as_bad_file
from catanbot_runtime.errors import FormatError

# One step from a format to the next. It must not commit. It creates its tables in the schema that it is given: `main`
# for a writer, or `temp` for a reader, where they hide the file's own tables and leave the file as it is.
Migration = Callable[[sqlite3.Connection, str], None]

_TIMEOUT_MS = 30_000  # to wait for a reader to finish, or for a writer to commit
_STOPPED = "what was stored is safe, and the same command resumes"
_MEANINGS = {
    sqlite3.SQLITE_FULL: f"the disk is full; {_STOPPED} once there is room",
    sqlite3.SQLITE_IOERR: f"it could not be read or written, as when the disk or a quota is full; {_STOPPED}",
    sqlite3.SQLITE_READONLY: "it, or its folder, is read-only",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check the permissions on it and its folder, and the free space",
}


@dataclass(frozen=True, slots=True)
class FileKind:
    """One kind of file. SQLite's `application_id` marks the kind, and its `user_version` holds the format."""

    name: str  # completes "it is not a catanbot ..."
    application_id: bytes
    package: str  # holds `schema.sql`, which creates the current format
    busy: str  # what to tell a user when someone else holds the lock
    migrations: Sequence[Migration] = ()  # from format 1 to 2, then from 2 to 3, and so on

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    @contextmanager
    def errors_explained(self, path: Path) -> Iterator[None]:
        """Raises whatever goes wrong with the file again as a `BadFile`."""
        with as_bad_file(path):
            try:
                yield
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's message may quote damaged text
                meanings = _MEANINGS | {sqlite3.SQLITE_NOTADB: self._foreign, sqlite3.SQLITE_BUSY: self.busy}
                meaning = meanings.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
                raise (FormatError(meaning) if meaning else damage(error)) from None

    @contextmanager
    def open(self, path: Path, *, write: bool, wait: bool = False) -> Iterator[sqlite3.Connection]:
        """Gives a connection that sees the current format, in a transaction that the caller must commit.

        A writer holds the lock, and has created or migrated the file in that transaction. If it never commits, the
        file stays as it was. A file that is foreign, damaged, too new or locked raises `BadFile`.
        """
        with self.errors_explained(path):
            if write and not path.exists():
                make_folder(path.parent)
            elif path.is_dir():
                raise FormatError("it is a folder; name a file")
            elif path.stat() and not path.is_file():
                raise FormatError(self._foreign)
            # A reader asks for write access too, which SQLite needs to roll back a commit that a crash interrupted.
            connection = connect(path, "rwc" if write else "rw")
        with closing(connection):
            with self.errors_explained(path):
                connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY")
                if write:
                    connection.execute("PRAGMA cache_spill = OFF")  # so that nothing reaches the file before a commit
                    lock(connection, wait=wait)
                else:
                    connection.execute("BEGIN")
                self._make_current(connection, path, write)
            yield connection

    def _make_current(self, connection: sqlite3.Connection, path: Path, write: bool) -> None:
        header = "SELECT (SELECT count(*) FROM sqlite_master)", "PRAGMA application_id", "PRAGMA user_version"
        tables, application, version = (connection.execute(query).fetchone()[0] for query in header)
        # SQLite would read the rest of a partial page as zeros, and it takes a file of one byte for an empty one.
        whole_pages = path.stat().st_size % connection.execute("PRAGMA page_size").fetchone()[0] == 0
        if write and whole_pages and not (application or tables):
            connection.execute(f"PRAGMA application_id = {int.from_bytes(self.application_id)}")
            run_script(connection, (files(self.package) / "schema.sql").read_text(encoding="utf-8"))
        elif application != int.from_bytes(self.application_id):
            raise FormatError(self._foreign)
        elif version > self.version:
            raise FormatError(
                f"it is in format {version} and this catanbot reads format {self.version}; upgrade catanbot"
            )
        elif version < 1 or not tables or not whole_pages:
            raise damage("its header is not that of any format" if whole_pages else "it is cut short")
        else:
            for migrate in self.migrations[version - 1 :]:
                migrate(connection, "main" if write else "temp")
        if write and version != self.version:
            connection.execute(f"PRAGMA user_version = {self.version}")

    @property
    def _foreign(self) -> str:
        return f"it is not a catanbot {self.name}, and is left as it is"


def connect(path: Path, mode: str = "rwc") -> sqlite3.Connection:
    """The connection starts no transaction by itself, and any one thread at a time may use it."""
    address = f"{path.absolute().as_uri()}?mode={mode}"
    return sqlite3.connect(address, uri=True, isolation_level=None, timeout=_TIMEOUT_MS / 1000, check_same_thread=False)


def lock(connection: sqlite3.Connection, *, wait: bool = False) -> None:
    """Begins a write transaction, or fails: at once, unless told to `wait`. The lock ends with the process."""
    connection.execute(f"PRAGMA busy_timeout = {_TIMEOUT_MS if wait else 0}")
    connection.execute("BEGIN IMMEDIATE")
    connection.execute(f"PRAGMA busy_timeout = {_TIMEOUT_MS}")


def run_script(connection: sqlite3.Connection, script: str) -> None:
    """Unlike `executescript`, it does not commit first. Each statement ends with a semicolon at the end of a line."""
    for statement in script.split(";\n"):
        connection.execute(statement)


def damage(detail: object) -> FormatError:
    return FormatError(f"it is damaged ({detail}), and is left as it is")

"""What marks an SQLite file as one of ours, and the refusal of any other."""

import sqlite3
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from catanbot.support.files import BadFile


@dataclass(frozen=True, slots=True)
class FileFormat:
    owner: str  # as in "a catanbot server's file"
    application_id: bytes
    version: int
    package: str  # which holds its `schema.sql`

    @property
    def foreign(self) -> str:
        return f"it is not a catanbot {self.owner}'s file, and is left as it is"

    def establish(self, connection: sqlite3.Connection, path: Path) -> None:
        """An empty file is given the schema. One that is foreign or in another version raises `BadFile`."""
        ours = int.from_bytes(self.application_id)
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if application == 0 and not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
            schema = (files(self.package) / "schema.sql").read_text(encoding="utf-8")
            header = f"PRAGMA application_id = {ours}; PRAGMA user_version = {self.version};"
            connection.executescript(f"BEGIN; {header} {schema} COMMIT;")
        elif application != ours:
            raise BadFile(path, self.foreign)
        elif version != self.version:
            problem = f"it is in format {version} and this catanbot reads format {self.version}; upgrade catanbot"
            raise BadFile(path, problem)

"""The owner's saved bots, in SQLite. A version is never changed or deleted, and is on disk when `save` returns."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import force_setattr

from catanbot.hosting.server.tokens import new_token
from catanbot.hosting.workshop.depth import depth_in, text_for_editor
from catanbot.hosting.workshop.schemas import Draft
from catanbot.support.sqlite import FileKind
from catanbot_compiler.syntax.settings_note import DEFAULT_DEPTH
from catanbot_compiler.syntax.source import normalise, text_hash


def _to_format_2(connection: sqlite3.Connection, _schema: str) -> None:
    connection.execute("CREATE TABLE jobs (number INTEGER PRIMARY KEY, job TEXT NOT NULL)")


WORKSHOP_FILE = FileKind(
    "workshop's file", b"Cwks", __package__, "another workshop or program is using it", migrations=[_to_format_2]
)


class Version(Struct, frozen=True):
    name: str
    number: int
    text: str
    depth: int
    think_longer: bool
    saved_at: float
    editor_text: str = ""  # `text`, with `depth` in its note

    @property
    def label(self) -> str:
        return f"{self.name}, version {self.number}"

    def __post_init__(self) -> None:
        force_setattr(self, "editor_text", text_for_editor(self.text, self.depth))


class SavedBot(Struct):
    name: str
    listed: bool
    versions: list[Version]  # the newest first


class Library:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.owner_key: str = self._key()

    @classmethod
    @contextmanager
    def opened(cls, path: Path) -> Iterator[Self]:
        """Raises `BadFile` if the file is foreign, damaged or too new, and leaves it as it is."""
        with ExitStack() as stack:
            with WORKSHOP_FILE.errors_explained(path):
                path.touch(mode=0o600)  # it holds the owner's key
                connection = stack.enter_context(WORKSHOP_FILE.open(path, write=True))
                connection.execute("PRAGMA fullfsync = ON")  # for macOS
                connection.isolation_level = "DEFERRED"  # from here on, `with connection` is one transaction
                library = cls(connection)
            yield library

    def bots(self) -> list[SavedBot]:
        rows = self.connection.execute("SELECT name, listed FROM bots ORDER BY name COLLATE NOCASE").fetchall()
        return [SavedBot(name, bool(listed), self._versions(name)) for name, listed in rows]

    def save(self, draft: Draft) -> Version:
        """Saving what the newest version already holds adds none. Either way the bot is listed again."""
        depth = draft.depth or depth_in(draft.text) or DEFAULT_DEPTH
        with self.connection as connection:
            connection.execute("INSERT OR REPLACE INTO bots VALUES (?, 1)", (draft.name,))
            versions, contents = self._versions(draft.name), (draft.text, depth, draft.think_longer)
            if versions and contents == (versions[0].text, versions[0].depth, versions[0].think_longer):
                return versions[0]
            row = (draft.name, len(versions) + 1, *contents, time.time())
            connection.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?)", row)
        return Version(*row)

    def version_of(self, bot: Draft) -> Version | None:
        """The newest version of that name that plays as this does."""
        wanted = text_for_editor(bot.text, bot.depth), bot.think_longer
        return next(
            (each for each in self._versions(bot.name) if (each.editor_text, each.think_longer) == wanted), None
        )

    def version(self, name: str, number: int) -> Version | None:
        return next((each for each in self._versions(name) if each.number == number), None)

    def versions_with_hash(self, bot_hash: str) -> list[Version]:
        versions = (version for bot in self.bots() for version in bot.versions)
        return [each for each in versions if bot_hash in map(text_hash, map(normalise, (each.text, each.editor_text)))]

    def set_listed(self, name: str, listed: bool) -> bool:
        """False if there is no such bot."""
        with self.connection as connection:
            return connection.execute("UPDATE bots SET listed = ? WHERE name = ?", (listed, name)).rowcount > 0

    def _versions(self, name: str) -> list[Version]:
        query = "SELECT number, text, depth, think_longer, saved_at FROM versions WHERE name = ? ORDER BY number DESC"
        return [
            Version(name, number, text, depth, bool(think_longer), saved_at)
            for number, text, depth, think_longer, saved_at in self.connection.execute(query, (name,))
        ]

    def _key(self) -> str:
        with self.connection as connection:
            connection.execute("INSERT INTO owner SELECT ? WHERE NOT EXISTS (SELECT 1 FROM owner)", (new_token(),))
            return str(connection.execute("SELECT key FROM owner").fetchone()[0])

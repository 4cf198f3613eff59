"""Adding to a stored run. Nothing is ever changed or removed, and a rotation is stored whole or not at all."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from catanbot.tournaments.entrants import Entrant
from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.store import database, rows
from catanbot.tournaments.store.database import errors_blamed_on
from catanbot.tournaments.store.reader import Reader
from catanbot.tournaments.store.rows import Header, Row

# A commit waits for the disk, so a rest follows it, in which rotations are kept for the next. A slow disk rests longer.
_REST_FOR_A_SECOND_OF_SAVING = 50
_LONGEST_REST = 5.0


class Writer:
    """`stored` reads what the file held when it was opened."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._connection = path, connection
        self.stored = Reader(path, connection)
        self._games = self.stored.games
        self._unsaved: list[dict[str, Sequence[Row]]] = []  # rows by table, for each player or rotation
        self._resting_until = time.monotonic()

    def add_player(self, index: int, entrant: Entrant) -> None:
        self._unsaved.append({"players": [rows.player_row(index, entrant)]})

    def add_rotation(self, recorded: Recorded) -> None:
        rotation, games, seats, forfeits = rows.rotation_rows(recorded, first_game=self._games + 1)
        self._games += len(games)
        self._unsaved.append({"rotations": [rotation], "games": games, "seats": seats, "forfeits": forfeits})
        if time.monotonic() >= self._resting_until:
            self.save()

    def save(self) -> None:
        # Taken first, so that after a failure or Ctrl-C in here nothing is left to commit the half that was written.
        additions, self._unsaved = self._unsaved, []
        if additions:
            start = time.monotonic()
            with errors_blamed_on(self._path):
                for addition in additions:
                    for table, its_rows in addition.items():
                        _insert(self._connection, table, its_rows)
                _commit(self._connection)
            end = time.monotonic()
            self._resting_until = end + min(_LONGEST_REST, (end - start) * _REST_FOR_A_SECOND_OF_SAVING)


@contextmanager
def open_writer(path: Path, header: Header, entrants: Sequence[Entrant]) -> Iterator[Writer]:
    """Open the file as its only writer. If it is new, it starts with this header and these players."""
    with errors_blamed_on(path):
        connection = database.connect(path, create=True)
    with closing(connection):
        with errors_blamed_on(path):
            database.claim(connection)
            if database.is_blank(connection):
                database.create_tables(connection)
                _insert(connection, "run", [rows.header_row(header)])
                _insert(connection, "players", [rows.player_row(*numbered) for numbered in enumerate(entrants)])
                _commit(connection)
            else:
                database.check_pages(connection)
        writer = Writer(path, connection)
        try:
            yield writer
        finally:
            writer.save()


def _insert(connection: sqlite3.Connection, table: str, its_rows: Sequence[Row]) -> None:
    if its_rows:
        connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(its_rows[0]))})", its_rows)


def _commit(connection: sqlite3.Connection) -> None:
    connection.execute("COMMIT")
    # Should another run slip in here, it carries on from this commit, and this one is refused in its place.
    database.claim(connection)

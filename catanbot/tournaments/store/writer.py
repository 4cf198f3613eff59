"""Adding to a stored run. Players and games are never changed, and a rotation is stored whole or not at all."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from catanbot.support.sqlite import damage, lock
from catanbot.tournaments.fixtures import Generation, Recorded
from catanbot.tournaments.store import rows
from catanbot.tournaments.store.formats import RUN_FILE
from catanbot.tournaments.store.reader import Reader
from catanbot.tournaments.store.rows import Header, Row, StoredPlayer

# A commit waits for the disk, so rotations are committed in batches, which take at most about 2% of the time.
_PAUSE_PER_SECOND_OF_COMMIT = 50
_LONGEST_PAUSE = 5.0


class Writer:
    """`stored` reads what the file held when it was opened. The file does not change until something is added."""

    def __init__(self, path: Path, connection: sqlite3.Connection, header: Header) -> None:
        self._path, self._connection = path, connection
        self.stored = Reader(path, connection)
        self._header = replace(self.stored.header, planned_games=header.planned_games, left_out=header.left_out)
        self._games = self.stored.games
        self._unsaved: list[dict[str, Sequence[Row]]] = []  # rows by table, for each player, rotation or generation
        self._next_commit = time.monotonic()

    def add_player(self, index: int, player: StoredPlayer) -> None:
        self._unsaved.append({"players": [rows.player_row(index, player)]})

    def add_rotation(self, recorded: Recorded) -> None:
        self._unsaved.append(rows.rotation_rows(recorded, first_game=self._games + 1))
        self._games += len(recorded.answers)
        self._save_if_due()

    def add_generation(self, index: int, generation: Generation) -> None:
        self._unsaved.append({"generations": [rows.generation_row(index, generation)]})
        self._save_if_due()

    def save_left_out(self) -> None:
        """They may have changed, though the run adds no game."""
        if self._header.left_out != self.stored.header.left_out:
            with RUN_FILE.errors_explained(self._path):
                _commit(self._connection, replace(self.stored.header, left_out=self._header.left_out))

    def _save_if_due(self) -> None:
        if time.monotonic() >= self._next_commit:
            self.save()

    def save(self) -> None:
        # Emptying the list first means that, after a failure or Ctrl-C below, no later call commits half a batch.
        additions, self._unsaved = self._unsaved, []
        if additions:
            start = time.monotonic()
            with RUN_FILE.errors_explained(self._path):
                for addition in additions:
                    for table, its_rows in addition.items():
                        rows.insert(self._connection, table, its_rows)
                _commit(self._connection, self._header)
            end = time.monotonic()
            self._next_commit = end + min(_LONGEST_PAUSE, (end - start) * _PAUSE_PER_SECOND_OF_COMMIT)


@contextmanager
def open_writer(path: Path, header: Header, players: Sequence[StoredPlayer]) -> Iterator[Writer]:
    """Opens the file as its only writer. A new file starts with this header and these players."""
    with RUN_FILE.open(path, write=True) as connection:
        with RUN_FILE.errors_explained(path):
            if not any(
                connection.execute(f"SELECT 1 FROM {table}").fetchone() for table in ("run", "players", "games")
            ):
                rows.insert(connection, "players", [rows.player_row(*numbered) for numbered in enumerate(players)])
                _commit(connection, header)
            elif (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise damage(verdict.splitlines()[-1])
        writer = Writer(path, connection, header)
        try:
            yield writer
        finally:
            writer.save()


def _commit(connection: sqlite3.Connection, header: Header) -> None:
    """The header is written again because the planned games, or the files left out, may have changed."""
    connection.execute("DELETE FROM run")
    rows.insert(connection, "run", [rows.header_row(header)])
    connection.execute("COMMIT")
    # If another run takes the lock first, it carries on from this commit, and this run is refused instead.
    lock(connection)

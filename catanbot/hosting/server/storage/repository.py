"""The games, in SQLite. Each write is one statement, committed before it returns.

A commit appends to the write-ahead log, which survives a crash of this process. That takes tens of microseconds, so it
runs on the event loop. `flush` waits for the disk, on another thread.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from catanbot.hosting.server.schemas import Status
from catanbot.hosting.server.setup import Setup
from catanbot.players.agents.forfeit import Forfeit
from catanbot.support.sqlite import FileKind, connect, lock
from catanbot_runtime.formats.codec import encode
from catanbot_runtime.model.cards import Cards
from catanbot_runtime.model.moves import Option

_MOST_LOG_PAGES = 8_192  # under constant load `flush` never catches up, so a commit restarts the log at this size
_MOVE = msgspec.json.Decoder(Option, dec_hook=lambda _, counts: Cards.of(counts))


def _to_format_2(connection: sqlite3.Connection, _schema: str) -> None:
    """A setup's rules become one value. A setup that is not JSON stays as it is, so that only its own game is lost."""
    connection.execute("""
        UPDATE games SET setup = json_set(json_remove(setup, '$.target', '$.max_offers', '$.max_turns'), '$.rules',
            json_object('seats', json_array_length(setup, '$.seats'), 'target', json_extract(setup, '$.target'),
                'max_offers', json_extract(setup, '$.max_offers'), 'max_turns', json_extract(setup, '$.max_turns')))
        WHERE json_valid(setup)
    """)


GAMES_FILE = FileKind("server's file", b"Csrv", __package__, "another server is using it", migrations=[_to_format_2])


class StoredGame(NamedTuple):
    number: int
    id: str
    status: Status
    setup: Setup
    moves: list[Option]
    forfeits: list[Forfeit]


class GameRepository:
    def __init__(self, writer: sqlite3.Connection, flusher: sqlite3.Connection) -> None:
        self._writer, self._flusher = writer, flusher

    @classmethod
    @contextmanager
    def opened(cls, folder: Path, *, fsync: bool) -> Iterator[Self]:
        """Raises `BadFile` if the folder is another server's, or the file is foreign, damaged or too new."""
        path = folder / "games.sqlite"
        with ExitStack() as stack:
            with GAMES_FILE.errors_explained(folder):
                # The lock ends with the process, so a crash leaves nothing to clean up.
                lock(stack.enter_context(closing(connect(folder / "lock"))))
            with GAMES_FILE.errors_explained(path):
                path.touch(mode=0o600)  # it holds the seeds of games in play
                writer = stack.enter_context(GAMES_FILE.open(path, write=True))
                writer.commit()
                writer.executescript(f"""
                    PRAGMA busy_timeout = 1000;
                    PRAGMA journal_mode = WAL;
                    PRAGMA synchronous = {"FULL" if fsync else "NORMAL"};
                    PRAGMA wal_autocheckpoint = {_MOST_LOG_PAGES};
                    PRAGMA foreign_keys = ON;
                """)
                flusher = stack.enter_context(closing(connect(path)))
            yield cls(writer, flusher)

    def flush(self) -> None:
        """Syncs the commits to disk, so that they survive a power cut. It may run beside the other methods."""
        self._flusher.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def add_game(self, game_id: str, setup: Setup) -> StoredGame:
        insert = "INSERT INTO games (id, status, setup) VALUES (?, 'live', ?)"
        number = self._writer.execute(insert, (game_id, encode(setup))).lastrowid
        assert number is not None
        return StoredGame(number, game_id, "live", setup, [], [])

    def add_move(self, game: int, ply: int, move: Option) -> None:
        self._writer.execute("INSERT INTO moves VALUES (?, ?, ?)", (game, ply, encode(move)))

    def add_forfeit(self, game: int, forfeit: Forfeit) -> None:
        self._writer.execute("INSERT INTO forfeits VALUES (?, ?, ?, ?, ?)", (game, *msgspec.structs.astuple(forfeit)))

    def end_game(self, game_id: str, status: Status) -> None:
        self._writer.execute("UPDATE games SET status = ? WHERE id = ?", (status, game_id))

    def drop_oldest_ended(self, *, keep: int) -> None:
        """Deletes only a few games in each call, so that lowering the limit causes no long pause."""
        ended = "SELECT number FROM games WHERE status != 'live' ORDER BY number DESC LIMIT 4 OFFSET ?"
        (games,) = self._writer.execute("SELECT count(*) FROM games").fetchone()
        if games > keep:
            self._writer.execute(f"DELETE FROM games WHERE number IN ({ended})", (keep,))

    def live_ids(self) -> list[str]:
        return [game_id for (game_id,) in self._writer.execute("SELECT id FROM games WHERE status = 'live'")]

    def read(self, game_id: str) -> StoredGame | None:
        """Raises `ValueError` if what is stored is malformed."""
        query = self._writer.execute
        row = query("SELECT number, status, setup FROM games WHERE id = ?", (game_id,)).fetchone()
        if row is None:
            return None
        number, status, setup = row
        moves = query("SELECT move FROM moves WHERE game = ? ORDER BY ply", (number,)).fetchall()
        forfeits = query("SELECT seat, ply, cause, detail FROM forfeits WHERE game = ?", (number,)).fetchall()
        return StoredGame(
            number,
            game_id,
            status,
            msgspec.json.decode(setup, type=Setup),
            [_MOVE.decode(move) for (move,) in moves],
            [Forfeit(*forfeit) for forfeit in forfeits],
        )

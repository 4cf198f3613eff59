"""The games, in SQLite. A write returns once it is committed and synced, and a read sees only what is."""

import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, closing
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from catanbot.formulas.store import BotStore
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.schemas import ListedGame, Status
from catanbot.hosting.server.setup import Setup
from catanbot.hosting.server.storage.writer import Writer
from catanbot.players.agents.forfeit import Forfeit
from catanbot.support.sqlite import FileKind, connect, lock, run_script
from catanbot_runtime.formats.codec import encode
from catanbot_runtime.model.cards import Cards
from catanbot_runtime.model.moves import Option

_MOVE = msgspec.json.Decoder(Option, dec_hook=lambda _, counts: Cards.of(counts))
_GAMES_PER_DELETE = 4  # so that a long list of them causes no pause


def _to_format_2(connection: sqlite3.Connection, _schema: str) -> None:
    """A setup's rules become one value. A setup that is not JSON stays as it is, so that only its own game is lost."""
    connection.execute("""
        UPDATE games SET setup = json_set(json_remove(setup, '$.target', '$.max_offers', '$.max_turns'), '$.rules',
            json_object('seats', json_array_length(setup, '$.seats'), 'target', json_extract(setup, '$.target'),
                'max_offers', json_extract(setup, '$.max_offers'), 'max_turns', json_extract(setup, '$.max_turns')))
        WHERE json_valid(setup)
    """)


def _to_format_3(connection: sqlite3.Connection, _schema: str) -> None:
    """Older data has no table's age, game's end or bot's last use. All start now, so that nothing is lost early."""
    script = """
        ALTER TABLE games ADD COLUMN client TEXT;
        ALTER TABLE games ADD COLUMN seconds_live REAL NOT NULL DEFAULT 0;
        ALTER TABLE games ADD COLUMN ended_at REAL;
        CREATE INDEX games_by_end ON games (ended_at);
    """
    run_script(connection, script)
    connection.execute("UPDATE games SET ended_at = ? WHERE status != 'live'", (time.time(),))
    *_, file = connection.execute("PRAGMA database_list").fetchone()
    store = BotStore(Path(file).with_name("bots"))  # before the commit, so that a crash cannot leave this undone
    for bot_hash in store:
        store._mark_used(bot_hash)


GAMES_FILE = FileKind(
    "server's file", b"Csrv", __package__, "another server is using it", migrations=[_to_format_2, _to_format_3]
)


class StoredGame(NamedTuple):
    number: int
    id: str
    status: Status
    setup: Setup
    client: str  # who opened it; empty once it has ended
    seconds_live: float
    moves: list[Option]
    forfeits: list[Forfeit]


class GameRepository:
    def __init__(self, writer: Writer, reader: sqlite3.Connection) -> None:
        self._write, self._query = writer.write, reader.execute

    @classmethod
    @asynccontextmanager
    async def opened(cls, folder: Path, metrics: Metrics, *, fsync: bool) -> AsyncIterator[Self]:
        """Raises `BadFile` if the folder is another server's, or the file is foreign, damaged or too new."""
        path = folder / "games.sqlite"
        async with AsyncExitStack() as stack:
            with GAMES_FILE.errors_explained(folder):
                # The lock ends with the process, so a crash leaves nothing to clean up.
                lock(stack.enter_context(closing(connect(folder / "lock"))))
            with GAMES_FILE.errors_explained(path):
                path.touch(mode=0o600)  # it holds the seeds of games in play
                connection = stack.enter_context(GAMES_FILE.open(path, write=True))
                connection.commit()
                # On macOS, only `fullfsync` gets past the drive's own cache.
                connection.executescript(f"""
                    PRAGMA busy_timeout = 1000;
                    PRAGMA journal_mode = WAL;
                    PRAGMA synchronous = {"FULL" if fsync else "NORMAL"};
                    PRAGMA fullfsync = ON;
                    PRAGMA foreign_keys = ON;
                """)
                reader = stack.enter_context(closing(connect(path, "ro")))
            yield cls(await stack.enter_async_context(aclosing(Writer(connection, metrics, fsync=fsync))), reader)

    async def add_game(self, game_id: str, setup: Setup, client: str) -> StoredGame:
        insert = "INSERT INTO games (id, status, setup, client) VALUES (?, 'live', ?, ?)"
        await self._write(insert, game_id, encode(setup), client)
        stored = self.read(game_id)
        assert stored is not None
        return stored

    async def replace_setup(self, game: int, setup: Setup) -> None:
        await self._write("UPDATE games SET setup = ? WHERE number = ?", encode(setup), game)

    async def add_move(self, game: int, ply: int, move: Option) -> None:
        await self._write("INSERT INTO moves VALUES (?, ?, ?)", game, ply, encode(move))

    async def add_forfeit(self, game: int, forfeit: Forfeit) -> None:
        await self._write("INSERT INTO forfeits VALUES (?, ?, ?, ?, ?)", game, *msgspec.structs.astuple(forfeit))

    async def set_seconds_live(self, game: int, seconds: float) -> None:
        await self._write("UPDATE games SET seconds_live = ? WHERE number = ?", seconds, game)

    async def end_game(self, game_id: str, status: Status) -> None:
        update = "UPDATE games SET status = ?, ended_at = ?, client = NULL WHERE id = ?"
        await self._write(update, status, time.time(), game_id)

    async def delete_game(self, game_id: str) -> None:
        await self._write("DELETE FROM games WHERE id = ?", game_id)

    def surplus_ids(self, *, keep: int) -> list[str]:
        """A few of the ended games, from those that are not among the last `keep` to end."""
        query = "SELECT id FROM games WHERE ended_at IS NOT NULL ORDER BY ended_at DESC, number DESC LIMIT ? OFFSET ?"
        return [game_id for (game_id,) in self._query(query, (_GAMES_PER_DELETE, keep))]

    def ids_ended_before(self, moment: float) -> list[str]:
        """A few of them."""
        query = "SELECT id FROM games WHERE ended_at < ? LIMIT ?"
        return [game_id for (game_id,) in self._query(query, (moment, _GAMES_PER_DELETE))]

    def live_ids(self) -> list[str]:
        return [game_id for (game_id,) in self._query("SELECT id FROM games WHERE status = 'live'")]

    def __contains__(self, game_id: str) -> bool:
        return bool(self._query("SELECT 1 FROM games WHERE id = ?", (game_id,)).fetchall())

    def page(self, after: int, limit: int, status: Status | None) -> list[ListedGame]:
        """In the order of opening. A game whose setup is damaged is listed too, so that it can be deleted."""
        query = f"""
            SELECT number, id, status, setup, client, ended_at FROM games
            WHERE number > ? {"AND status = ?" if status else ""} ORDER BY number LIMIT ?
        """
        rows = self._query(query, (after, status, limit) if status else (after, limit)).fetchall()
        return [self._listed(*row) for row in rows]

    def read(self, game_id: str) -> StoredGame | None:
        """Raises `ValueError` if what is stored is malformed."""
        query = "SELECT number, status, setup, client, seconds_live FROM games WHERE id = ?"
        if not (rows := self._query(query, (game_id,)).fetchall()):
            return None
        number, status, setup, client, seconds_live = rows[0]
        moves = self._query("SELECT move FROM moves WHERE game = ? ORDER BY ply", (number,)).fetchall()
        return StoredGame(
            number,
            game_id,
            status,
            msgspec.json.decode(setup, type=Setup),
            client or "",
            seconds_live,
            [_MOVE.decode(move) for (move,) in moves],
            self._forfeits(number),
        )

    def _forfeits(self, game: int) -> list[Forfeit]:
        rows = self._query("SELECT seat, ply, cause, detail FROM forfeits WHERE game = ?", (game,)).fetchall()
        return [Forfeit(*row) for row in rows]

    def _listed(
        self, number: int, game_id: str, status: Status, setup_json: str, client: str | None, ended_at: float | None
    ) -> ListedGame:
        try:
            setup = msgspec.json.decode(setup_json, type=Setup)
            seats, opened_at = setup.seats, setup.opened_at
        except ValueError:
            seats, opened_at = [], None
        return ListedGame(number, game_id, status, seats, client, opened_at, ended_at, self._forfeits(number))

"""Holds the tables. Each live one has a game loop; ended ones are loaded from the repository on demand."""

import asyncio
import logging
import secrets
import time

from cachetools import LRUCache

from catanbot.hosting.server.config import Limits
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.game_loop import GameLoop
from catanbot.hosting.server.games.replay import replay_moves, require_ply
from catanbot.hosting.server.games.seat_drivers import SeatDriverFactory
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.setup import Setup
from catanbot.hosting.server.storage.repository import GameRepository
from catanbot_runtime.game.game import Game

_log = logging.getLogger("catanbot.server")

_CACHED_ENDED_TABLES = 32


class Lobby:
    def __init__(self, repository: GameRepository, driver_factory: SeatDriverFactory, limits: Limits) -> None:
        self._repository, self._driver_factory, self._limits = repository, driver_factory, limits
        self._live: dict[str, Table] = {}
        self._ended: LRUCache[str, Table] = LRUCache(_CACHED_ENDED_TABLES)
        self._game_loops: set[asyncio.Task[None]] = set()
        # Each lock allows one replay at a time. With two, `?ply=` requests cannot delay the loading of a game.
        self._load_lock, self._rewind_lock = asyncio.Lock(), asyncio.Lock()

    def __len__(self) -> int:
        return len(self._live)

    async def resume(self) -> None:
        """Restarts the games that were live when the server last stopped."""
        tables = []
        for game_id in self._repository.live_ids():
            try:
                tables.append(await self._read(game_id))
            except ApiError:
                self._repository.end_game(game_id, "abandoned")
        for table in tables:  # time-outs start only now, because no client could move while the games were loading
            table.decision_started_at = time.monotonic()
            self._start(table)

    def open(self, setup: Setup) -> Table:
        if len(self._live) >= self._limits.live_tables:
            raise ApiError("too_many_tables", f"all {self._limits.live_tables:,} of this server's tables are in play")
        if wanted := self._driver_factory.count_agents(setup):
            seated = sum(self._driver_factory.count_agents(table.setup) for table in self._live.values())
            if seated + wanted > self._limits.agent_seats:
                raise ApiError(
                    "too_many_tables", f"this server runs {self._limits.agent_seats} outside programs at most"
                )
        self._repository.drop_oldest_ended(keep=self._limits.stored_games)
        table = Table(self._repository.add_game(secrets.token_hex(12), setup), setup.new_game(), self._repository)
        self._start(table)
        return table

    async def find(self, game_id: str) -> Table:
        if table := self._live.get(game_id) or self._ended.get(game_id):
            return table
        async with self._load_lock:
            table = self._ended[game_id] = self._ended.get(game_id) or await self._read(game_id)
        return table

    async def game_at(self, table: Table, ply: int) -> Game:
        if ply == table.game.ply:
            return table.game
        require_ply(table.game, ply)
        async with self._rewind_lock:
            return await replay_moves(table.setup.new_game(), table.moves[:ply])

    def release(self) -> None:
        """Stops play, and ends every long poll and stream. The games stay live in the repository."""
        for game_loop in self._game_loops:
            if not game_loop.cancelling():
                game_loop.cancel()
        for table in self._live.values():
            table.release()

    async def aclose(self) -> None:
        self.release()
        await asyncio.gather(*self._game_loops, return_exceptions=True)

    async def _read(self, game_id: str) -> Table:
        try:
            stored = self._repository.read(game_id)
            if stored is None:
                raise ApiError("not_found", "there is no game with that id")
            return Table(stored, await replay_moves(stored.setup.new_game(), stored.moves), self._repository)
        except ValueError as error:
            _log.error("game %s does not replay: %s", game_id, error)
            raise ApiError("damaged", "what was stored of this game is damaged") from None

    def _start(self, table: Table) -> None:
        self._live[table.id] = table
        game_loop = asyncio.create_task(self._run_to_end(table), name=f"game {table.id}")
        self._game_loops.add(game_loop)
        game_loop.add_done_callback(self._game_loops.remove)

    async def _run_to_end(self, table: Table) -> None:
        try:
            await GameLoop(table, self._driver_factory, self._limits).run()
        except Exception:
            _log.exception("game %s cannot go on", table.id)
            table.end()
        self._ended[table.id] = self._live.pop(table.id)

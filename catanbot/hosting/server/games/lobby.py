"""Holds the tables. Each live one has a game loop; ended ones are loaded from the repository on demand."""

import asyncio
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from cachetools import LRUCache

from catanbot.hosting.server.clients import TurnLock
from catanbot.hosting.server.config import Limits
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.game_loop import GameLoop
from catanbot.hosting.server.games.replay import replay_moves, require_ply
from catanbot.hosting.server.games.seat_drivers import SeatDriverFactory
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.logs import failure, log
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.setup import Setup
from catanbot.hosting.server.storage.repository import GameRepository
from catanbot_runtime.game.game import Game

_CACHED_ENDED_TABLES = 32


class Lobby:
    def __init__(
        self, repository: GameRepository, driver_factory: SeatDriverFactory, limits: Limits, metrics: Metrics
    ) -> None:
        self._repository, self._driver_factory = repository, driver_factory
        self._limits, self._metrics = limits, metrics
        self._live: dict[str, Table] = {}
        self._opening: dict[str, tuple[str, Setup]] = {}  # on their way to the disk, and counted already
        self._ended: LRUCache[str, Table] = LRUCache(_CACHED_ENDED_TABLES)
        self._game_loops: dict[str, asyncio.Task[None]] = {}
        self._released = False
        # Each lock allows one replay at a time. With two, `?ply=` requests cannot delay the loading of a game.
        self._load_lock, self._rewind_lock = TurnLock(), TurnLock()
        metrics.live_tables.set_function(self.__len__)

    def __len__(self) -> int:
        return len(self._live)

    def __iter__(self) -> Iterator[Table]:
        return iter(self._live.values())

    async def resume(self) -> None:
        """Restarts the games that were live when the server last stopped."""
        tables = []
        for game_id in self._repository.live_ids():
            try:
                tables.append(await self._read(game_id))
            except ApiError:
                await self._repository.end_game(game_id, "abandoned")
        for table in tables:  # clocks start only now, because no client could move while the games were loading
            table.start_clocks()
            self._start(table)

    async def open(self, setup: Setup, client: str) -> Table:
        self._require_room(setup, client)
        game_id = secrets.token_hex(12)
        self._opening[game_id] = client, setup
        return await asyncio.shield(self._store_and_start(game_id))

    async def find(self, game_id: str, client: str) -> Table:
        if table := self._live.get(game_id):
            return table
        if game_id not in self._ended:
            self._require_stored(game_id)
            async with self._load_lock.held_by(client):
                self._ended[game_id] = self._ended.get(game_id) or await self._read(game_id)
        self._require_stored(game_id)  # it may have been deleted meanwhile
        return self._ended[game_id]

    async def game_at(self, table: Table, ply: int, client: str) -> Game:
        if ply == table.game.ply:
            return table.game
        require_ply(table.game, ply)
        async with self._rewind_lock.held_by(client):
            return await replay_moves(table.setup.new_game(), table.moves[:ply])

    async def delete(self, game_id: str, reason: str) -> None:
        """Deletes a game, even a damaged one. A live one ends as abandoned for those who are waiting on it."""
        self._require_stored(game_id)
        if table := self._live.get(game_id):
            await table.delete()
            if game_loop := self._game_loops.get(game_id):
                game_loop.cancel()
            self._live.pop(game_id, None)
        else:
            await self._repository.delete_game(game_id)
        self._ended.pop(game_id, None)
        log.info({"event": "game_deleted", "game": game_id, "reason": reason})

    async def save_clocks(self) -> None:
        await asyncio.gather(*(table.save_clock() for table in self))

    def release(self) -> None:
        """Stops play, and ends every long poll and stream. The games stay live in the repository."""
        self._released = True
        for game_loop in self._game_loops.values():
            if not game_loop.cancelling():
                game_loop.cancel()
        for table in self:
            table.release()

    async def aclose(self) -> None:
        self.release()
        await asyncio.gather(*self._game_loops.values(), return_exceptions=True)
        with suppress(sqlite3.Error):
            await self.save_clocks()

    def _require_room(self, setup: Setup, client: str) -> None:
        limits, count_agents = self._limits, self._driver_factory.count_agents
        held = [*self._opening.values(), *((table.client, table.setup) for table in self if table.live)]
        own = [each for opener, each in held if opener == client]
        if len(held) >= limits.live_tables:
            raise ApiError("too_many_tables", f"all {limits.live_tables:,} of this server's tables are in play")
        if 0 < limits.tables_per_address <= len(own):
            raise ApiError("too_many_tables", f"one address may have {limits.tables_per_address:,} tables in play")
        if wanted := count_agents(setup):
            if wanted + sum(count_agents(each) for _, each in held) > limits.agent_seats:
                raise ApiError("too_many_tables", f"this server runs {limits.agent_seats} outside programs at most")
            if 0 < limits.agent_seats_per_address < wanted + sum(map(count_agents, own)):
                message = f"one address may seat {limits.agent_seats_per_address} outside programs at a time"
                raise ApiError("too_many_tables", message)

    def _require_stored(self, game_id: str) -> None:
        if game_id not in self._repository:
            raise ApiError("not_found", "there is no game with that id")

    async def _store_and_start(self, game_id: str) -> Table:
        client, setup = self._opening[game_id]
        try:
            stored = await self._repository.add_game(game_id, setup, client)
        finally:
            del self._opening[game_id]
        table = Table(stored, setup.new_game(), self._repository)
        self._start(table)
        log.info({"event": "game_opened", "game": game_id, "client": client, "seats": len(setup.seats)})
        return table

    async def _read(self, game_id: str) -> Table:
        self._require_stored(game_id)
        try:
            stored = self._repository.read(game_id)
            assert stored is not None
            return Table(stored, await replay_moves(stored.setup.new_game(), stored.moves), self._repository)
        except ValueError as error:
            log.error({"event": "game_damaged", "game": game_id, **failure(error)})
            raise ApiError("damaged", "what was stored of this game is damaged") from None

    def _start(self, table: Table) -> None:
        self._live[table.id] = table
        if self._released:
            table.release()
            return
        game_loop = self._game_loops[table.id] = asyncio.create_task(self._run_to_end(table), name=f"game {table.id}")
        game_loop.add_done_callback(lambda _: self._game_loops.pop(table.id))

    async def _run_to_end(self, table: Table) -> None:
        try:
            await GameLoop(table, self._driver_factory, self._limits, self._metrics).run()
        except Exception as error:
            log.error({"event": "game_failed", "game": table.id, **failure(error)})
            await table.end()
        self._ended[table.id] = self._live.pop(table.id)

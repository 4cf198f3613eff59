"""All the tables: those in play, each with its dealer, and those that have ended, read back when asked for."""

import asyncio
import logging
import secrets
import time

from cachetools import LRUCache

from catanbot.hosting.server.config import Limits
from catanbot.hosting.server.errors import Problem
from catanbot.hosting.server.games.game_loop import Dealer
from catanbot.hosting.server.games.replay import play_on_between_requests
from catanbot.hosting.server.games.seat_drivers import Sitters
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.setup import Setup
from catanbot.hosting.server.storage.repository import Journal
from catanbot_runtime.game.game import Game

_log = logging.getLogger("catanbot.server")

_ENDED_TABLES_AT_HAND = 32


class Lobby:
    def __init__(self, journal: Journal, sitters: Sitters, limits: Limits) -> None:
        self._journal, self._sitters, self._limits = journal, sitters, limits
        self._live: dict[str, Table] = {}
        self._ended: LRUCache[str, Table] = LRUCache(_ENDED_TABLES_AT_HAND)
        self._dealers: set[asyncio.Task[None]] = set()
        # One replay of each kind at a time. They queue apart, so that looking back cannot hold up finding a game.
        self._reading, self._looking_back = asyncio.Lock(), asyncio.Lock()

    def __len__(self) -> int:
        return len(self._live)

    async def resume(self) -> None:
        """Take up the games that were in play when the last server stopped."""
        tables = []
        for game_id in self._journal.live_ids():
            try:
                tables.append(await self._read(game_id))
            except Problem:
                self._journal.end_game(game_id, "abandoned")
        for table in tables:  # no clock runs while the rest are read, since nobody can move yet
            table.posed_at = time.monotonic()
            self._deal(table)

    def open(self, setup: Setup) -> Table:
        if len(self._live) >= self._limits.live_tables:
            raise Problem("too_many_tables", f"all {self._limits.live_tables:,} of this server's tables are in play")
        if wanted := self._sitters.agents_at(setup):
            seated = sum(self._sitters.agents_at(table.setup) for table in self._live.values())
            if seated + wanted > self._limits.agent_seats:
                raise Problem(
                    "too_many_tables", f"this server runs {self._limits.agent_seats} outside programs at most"
                )
        self._journal.drop_oldest_ended(keep=self._limits.stored_games)
        table = Table(self._journal.add_game(secrets.token_hex(12), setup), setup.new_game(), self._journal)
        self._deal(table)
        return table

    async def find(self, game_id: str) -> Table:
        if table := self._live.get(game_id) or self._ended.get(game_id):
            return table
        async with self._reading:
            table = self._ended[game_id] = self._ended.get(game_id) or await self._read(game_id)
        return table

    async def game_at(self, table: Table, ply: int) -> Game:
        if ply == table.game.ply:
            return table.game
        if ply > table.game.ply:
            raise Problem("not_found", f"there is no ply {ply}: the game is at ply {table.game.ply}")
        async with self._looking_back:
            return await play_on_between_requests(table.setup.new_game(), table.moves[:ply])

    def release(self) -> None:
        """Stop play, and end every long poll and stream. The games stay live in the journal."""
        for dealer in self._dealers:
            if not dealer.cancelling():
                dealer.cancel()
        for table in self._live.values():
            table.release()

    async def aclose(self) -> None:
        self.release()
        await asyncio.gather(*self._dealers, return_exceptions=True)

    async def _read(self, game_id: str) -> Table:
        try:
            stored = self._journal.read(game_id)
            if stored is None:
                raise Problem("not_found", "there is no game with that id")
            return Table(stored, await play_on_between_requests(stored.setup.new_game(), stored.moves), self._journal)
        except ValueError as error:
            _log.error("game %s does not replay: %s", game_id, error)
            raise Problem("damaged", "what was stored of this game is damaged") from None

    def _deal(self, table: Table) -> None:
        self._live[table.id] = table
        dealer = asyncio.create_task(self._see_out(table), name=f"game {table.id}")
        self._dealers.add(dealer)
        dealer.add_done_callback(self._dealers.remove)

    async def _see_out(self, table: Table) -> None:
        try:
            await Dealer(table, self._sitters, self._limits).run()
        except Exception:
            _log.exception("game %s cannot go on", table.id)
            table.end()
        self._ended[table.id] = self._live.pop(table.id)

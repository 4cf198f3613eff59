"""What the server does by the clock: it stores the live games' ages, and deletes what retention lets go."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from catanbot.hosting.server.config import Config
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.lobby import Lobby
from catanbot.hosting.server.logs import failure, log
from catanbot.hosting.server.schemas import BotSeat
from catanbot.hosting.server.storage.repository import GameRepository
from catanbot.hosting.server.uploads import Uploads

INTERVAL = 60.0  # seconds

_DAY = 86_400


class Upkeep:
    def __init__(self, config: Config, repository: GameRepository, lobby: Lobby, uploads: Uploads) -> None:
        self._config, self._repository, self._lobby, self._uploads = config, repository, lobby, uploads

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._run())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def delete_some_games(self) -> bool:
        """Deletes a few of the ended games that are too old or too many. False if there are none."""
        days, most = self._config.keep_games_days, self._config.limits.stored_games
        ids = [] if days is None else self._repository.ids_ended_before(time.time() - days * _DAY)
        if not ids and most is not None:
            ids = self._repository.surplus_ids(keep=most)
        for game_id in ids:
            with suppress(ApiError):  # somebody else has just deleted it
                await self._lobby.delete(game_id, "retention")
        return bool(ids)

    async def _run(self) -> None:
        while True:
            try:
                while await self.delete_some_games():
                    pass
                await self._delete_unused_bots()
                await self._lobby.save_clocks()
            except (sqlite3.Error, OSError) as error:
                log.error({"event": "upkeep_failed", **failure(error)})
            await asyncio.sleep(INTERVAL)

    async def _delete_unused_bots(self) -> None:
        for seat in (seat for table in self._lobby for seat in table.setup.seats if isinstance(seat, BotSeat)):
            self._uploads.store._mark_used(seat.hash)
        if (days := self._config.keep_bots_days) is not None:
            await self._uploads.delete_unused(since=time.time() - days * _DAY)

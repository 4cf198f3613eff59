"""The running server, less its HTTP: what the routes call, and what an app that adds routes can call too."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from loky import cpu_count

from catanbot.formulas.store import BotStore
from catanbot.hosting.server.config import Config
from catanbot.hosting.server.games.admission import admit
from catanbot.hosting.server.games.lobby import Lobby
from catanbot.hosting.server.games.seat_drivers import SeatDriverFactory
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.policies import PolicyCatalogue
from catanbot.hosting.server.schemas import Hint, NewGame
from catanbot.hosting.server.storage.repository import GameRepository
from catanbot.hosting.server.uploads import Uploads
from catanbot.hosting.server.workers import Workers
from catanbot.players.hint import hint
from catanbot.support.files import BadFile, as_bad_file

_log = logging.getLogger("catanbot.server")

MOST_WAITING_JOBS = 64  # uploads, and as many hints
_SECONDS_BETWEEN_FLUSHES = 1.0


@dataclass(frozen=True, slots=True)
class Service:
    config: Config
    catalogue: PolicyCatalogue
    uploads: Uploads
    lobby: Lobby
    advisers: Workers

    @classmethod
    @asynccontextmanager
    async def running(cls, config: Config, catalogue: PolicyCatalogue) -> AsyncIterator[Self]:
        """Raises `BadFile` if the data folder cannot be used."""
        folder, limits = Path(config.data), config.limits
        with as_bad_file(folder):
            if folder.is_file():
                raise BadFile(folder, "it is a file, where a folder is needed")
            folder.mkdir(parents=True, exist_ok=True)
        async with AsyncExitStack() as stack:
            repository = stack.enter_context(GameRepository.opened(folder, fsync=config.fsync))
            await stack.enter_async_context(_kept_flushed(repository))
            store = BotStore(folder / "bots")
            # Apart, so that no amount of one kind of work holds up another.
            thinkers = await stack.enter_async_context(aclosing(Workers(config.workers or cpu_count())))
            compilers = await stack.enter_async_context(aclosing(Workers(1, most_jobs=MOST_WAITING_JOBS)))
            advisers = await stack.enter_async_context(aclosing(Workers(1, most_jobs=MOST_WAITING_JOBS)))
            drivers = SeatDriverFactory(catalogue, store.path, thinkers)
            lobby = await stack.enter_async_context(aclosing(Lobby(repository, drivers, limits)))
            await lobby.resume()
            yield cls(config, catalogue, Uploads(store, compilers, most=limits.stored_bots), lobby, advisers)

    def open_table(self, asked: NewGame) -> tuple[Table, list[str | None]]:
        """The table, and each open seat's token."""
        setup, tokens = admit(asked, self.config, self.catalogue, self.uploads.store)
        return self.lobby.open(setup), tokens

    async def hint(self, table: Table, seat: int) -> Hint:
        """It comes from the seat's view alone, so it can tell nothing that the view does not."""
        view = table.pending_view(seat)
        index = await self.advisers.run(hint, view)
        assert view.decision is not None
        assert index is not None
        option = view.decision.options[index]
        return Hint(view.ply, index, option, str(option))


@asynccontextmanager
async def _kept_flushed(repository: GameRepository) -> AsyncIterator[None]:
    stopping = asyncio.Event()

    async def flush_until_stopped() -> None:
        while not stopping.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), _SECONDS_BETWEEN_FLUSHES)
            try:
                await asyncio.to_thread(repository.flush)
            except sqlite3.Error as error:
                _log.error("the games cannot be flushed to disk: %s", error)

    flusher = asyncio.create_task(flush_until_stopped())
    try:
        yield
    finally:
        stopping.set()  # cancelling would leave its thread using a connection that is about to close
        await flusher

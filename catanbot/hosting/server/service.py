"""The service layer: the running server without its HTTP. Routes call it, including those that an app adds."""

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
from catanbot.support.atomic_write import make_folder
from catanbot.support.files import as_bad_file

_log = logging.getLogger("catanbot.server")

MAX_QUEUED_JOBS = 64  # for each of the upload and hint pools
_FLUSH_INTERVAL = 1.0


@dataclass(frozen=True, slots=True)
class Service:
    config: Config
    catalogue: PolicyCatalogue
    uploads: Uploads
    lobby: Lobby
    hint_workers: Workers

    @classmethod
    @asynccontextmanager
    async def running(cls, config: Config, catalogue: PolicyCatalogue) -> AsyncIterator[Self]:
        """Raises `BadFile` if the data folder cannot be used."""
        folder, limits = Path(config.data), config.limits
        with as_bad_file(folder):
            make_folder(folder)
        async with AsyncExitStack() as stack:
            repository = stack.enter_context(GameRepository.opened(folder, fsync=config.fsync))
            await stack.enter_async_context(_periodic_flush(repository))
            store = BotStore(folder / "bots")
            # Separate pools, so that a flood of one kind of job cannot delay the others.
            move_workers = await stack.enter_async_context(aclosing(Workers(config.workers or cpu_count())))
            compile_workers = await stack.enter_async_context(aclosing(Workers(1, max_jobs=MAX_QUEUED_JOBS)))
            hint_workers = await stack.enter_async_context(aclosing(Workers(1, max_jobs=MAX_QUEUED_JOBS)))
            drivers = SeatDriverFactory(catalogue, store.path, move_workers, config.engine)
            lobby = await stack.enter_async_context(aclosing(Lobby(repository, drivers, limits)))
            await lobby.resume()
            yield cls(config, catalogue, Uploads(store, compile_workers, limit=limits.stored_bots), lobby, hint_workers)

    async def open_table(self, request: NewGame) -> tuple[Table, list[str | None]]:
        """Creates a table. Returns it with each open seat's token."""
        setup, tokens = await admit(request, self.config, self.catalogue, self.uploads)
        return self.lobby.open(setup), tokens

    async def hint(self, table: Table, seat: int) -> Hint:
        """Computes the hint from the seat's view alone, so it cannot leak a secret."""
        view = table.pending_view(seat)
        index = await self.hint_workers.run(hint, view)
        assert view.decision is not None
        assert index is not None
        option = view.decision.options[index]
        return Hint(view.ply, index, option, str(option))


@asynccontextmanager
async def _periodic_flush(repository: GameRepository) -> AsyncIterator[None]:
    stopping = asyncio.Event()

    async def flush_until_stopped() -> None:
        while not stopping.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), _FLUSH_INTERVAL)
            try:
                await asyncio.to_thread(repository.flush)
            except sqlite3.Error as error:
                _log.error("the games cannot be flushed to disk: %s", error)

    flusher = asyncio.create_task(flush_until_stopped())
    try:
        yield
    finally:
        stopping.set()  # cancelling the task would leave its thread using a connection that is about to close
        await flusher

"""The service layer: the running server without its HTTP. Routes call it, including those that an app adds."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from loky import cpu_count
from msgspec.structs import replace

from catanbot.formulas.store import BotStore
from catanbot.hosting.server.choosing import Chooser
from catanbot.hosting.server.config import Config
from catanbot.hosting.server.games.admission import Secrets, admit
from catanbot.hosting.server.games.lobby import Lobby
from catanbot.hosting.server.games.seat_drivers import SeatDriverFactory
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.policies import PolicyCatalogue
from catanbot.hosting.server.schemas import NewGame
from catanbot.hosting.server.storage.repository import GameRepository
from catanbot.hosting.server.tokens import digest_of, stored_operator_token
from catanbot.hosting.server.upkeep import Upkeep
from catanbot.hosting.server.uploads import Uploads
from catanbot.hosting.server.work.thinking import Thinking
from catanbot.hosting.server.work.workers import Workers
from catanbot.support.atomic_write import make_folder
from catanbot.support.files import as_bad_file
from catanbot_runtime.game.view import View


@dataclass(frozen=True, slots=True)
class Service:
    config: Config
    catalogue: PolicyCatalogue
    operator_digest: str
    metrics: Metrics
    repository: GameRepository
    workers: Workers
    uploads: Uploads
    chooser: Chooser
    lobby: Lobby
    upkeep: Upkeep

    @classmethod
    @asynccontextmanager
    async def running(cls, config: Config, catalogue: PolicyCatalogue) -> AsyncIterator[Self]:
        """Raises `BadFile` if the data folder cannot be used."""
        folder, limits, metrics = Path(config.data), config.limits, Metrics()
        with as_bad_file(folder):
            make_folder(folder)
        async with AsyncExitStack() as stack:
            enter = stack.enter_async_context
            repository = await enter(GameRepository.opened(folder, metrics, fsync=config.fsync))
            operator = digest_of(config.operator_token or stored_operator_token(folder))
            store = BotStore(folder / "bots")
            workers = await enter(aclosing(Workers(config.workers or cpu_count(), metrics)))
            thinking = await enter(aclosing(Thinking(workers, config.engine, metrics)))
            uploads = Uploads(store, workers, metrics, limit=limits.stored_bots)
            drivers = SeatDriverFactory(catalogue, store.path, thinking, metrics)
            lobby = await enter(aclosing(Lobby(repository, drivers, limits, metrics)))
            await lobby.resume()
            upkeep, chooser = Upkeep(config, repository, lobby, uploads), Chooser(catalogue, store, thinking)
            await enter(upkeep.running())
            yield cls(config, catalogue, operator, metrics, repository, workers, uploads, chooser, lobby, upkeep)

    async def open_table(self, request: NewGame, client: str, start: View | None = None) -> tuple[Table, Secrets]:
        """With `start`, which has the request's seats, the game is dealt from that view, and plays by its rules."""
        setup, secrets = await admit(request, client, self.config, self.catalogue, self.uploads)
        if start is not None:
            setup = replace(setup, rules=start.position.rules, start=replace(start, ply=0, decision=None).to_json())
        await self.upkeep.delete_some_games()
        return await self.lobby.open(setup, client), secrets

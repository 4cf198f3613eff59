"""Builds the workshop's ASGI app: the game server's app, with more routes and access control."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from litestar import Litestar
from litestar.config.app import AppConfig
from litestar.plugins import InitPlugin

from catanbot.engines.choice import Engine
from catanbot.hosting.server.app import create_app
from catanbot.hosting.server.config import Config, Limits
from catanbot.hosting.workshop.auth import AuthMiddleware
from catanbot.hosting.workshop.routes import routes
from catanbot.hosting.workshop.state import WorkshopState

_DAY = 86_400
# Only the owner can upload bots and open tables, so there are no rate limits, and a game may rest for days.
_LIMITS = Limits(
    uploads_a_minute=0, games_a_minute=0, tables_per_address=0, idle_seconds=7 * _DAY, table_seconds=30 * _DAY
)


def create_workshop(
    data: Path, shared_hosts: Sequence[str] = (), *, workers: int | None = None, engine: Engine = "native"
) -> Litestar:
    """`shared_hosts` are the host names that the app accepts besides the loopback ones."""
    config = Config(data=data, hosts=tuple(shared_hosts), workers=workers, engine=engine, limits=_LIMITS)
    return create_app(config, routes=routes(), middleware=[AuthMiddleware()], plugins=[_WorkshopLifespan(config)])


class _WorkshopLifespan(InitPlugin):
    """Nests the workshop's lifespan inside the server's, which creates the data folder and locks it."""

    def __init__(self, config: Config) -> None:
        self._config = config

    def on_app_init(self, app_config: AppConfig) -> AppConfig:
        app_config.lifespan.append(self._running)
        return app_config

    @asynccontextmanager
    async def _running(self, app: Litestar) -> AsyncIterator[None]:
        async with WorkshopState.running(self._config) as app.state.workshop:
            yield

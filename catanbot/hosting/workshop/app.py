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

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")

_DAY = 86_400
# Only the owner can upload bots and open tables, so there are no rate limits, and a game may rest for days.
_LIMITS = Limits(uploads_a_minute=0, games_a_minute=0, idle_seconds=7 * _DAY, table_seconds=30 * _DAY)


def create_workshop(
    data: Path, shared_hosts: Sequence[str] = (), *, workers: int | None = None, engine: Engine = "native"
) -> Litestar:
    """`shared_hosts` are the host names, in lower case, that the app accepts besides the loopback ones.

    Matches are played on the `engine`.
    """
    config = Config(data=data, workers=workers, limits=_LIMITS)
    auth = AuthMiddleware({*LOOPBACK_HOSTS, *shared_hosts})
    return create_app(
        config, routes=routes(), middleware=[auth], plugins=[_WorkshopLifespan(config, shared_hosts, engine)]
    )


class _WorkshopLifespan(InitPlugin):
    """Nests the workshop's lifespan inside the server's, which creates the data folder and locks it."""

    def __init__(self, config: Config, shared_hosts: Sequence[str], engine: Engine) -> None:
        self._config, self._shared_hosts, self._engine = config, shared_hosts, engine

    def on_app_init(self, app_config: AppConfig) -> AppConfig:
        app_config.lifespan.append(self._running)
        return app_config

    @asynccontextmanager
    async def _running(self, app: Litestar) -> AsyncIterator[None]:
        async with WorkshopState.running(self._config, self._shared_hosts, self._engine) as app.state.workshop:
            yield

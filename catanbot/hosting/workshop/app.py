"""The workshop's ASGI app: the server's own, behind the gate, with more routes."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from litestar import Litestar
from litestar.config.app import AppConfig
from litestar.plugins import InitPlugin

from catanbot.hosting.server.app import create_app
from catanbot.hosting.server.config import Config, Limits
from catanbot.hosting.workshop.auth import Gate
from catanbot.hosting.workshop.routes import routes
from catanbot.hosting.workshop.state import WorkshopState

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")

_DAY = 86_400
# Only the owner uploads and opens tables, and may leave a game for a while.
_LIMITS = Limits(uploads_a_minute=0, games_a_minute=0, idle_seconds=7 * _DAY, table_seconds=30 * _DAY)


def create_workshop(data: Path, shared_hosts: Sequence[str] = (), *, workers: int | None = None) -> Litestar:
    """`shared_hosts` are the names, in lower case, that it answers to besides those of loopback."""
    config = Config(data=data, workers=workers, limits=_LIMITS)
    gate = Gate({*LOOPBACK_HOSTS, *shared_hosts})
    return create_app(config, routes=routes(), middleware=[gate], plugins=[_WithBench(config, shared_hosts)])


def owner_key(workshop: Litestar) -> str:
    """Known once the app is running."""
    bench: WorkshopState = workshop.state.bench
    return bench.library.owner_key


class _WithBench(InitPlugin):
    """Its lifespan lies within the server's, which makes the folder and keeps a second workshop out of it."""

    def __init__(self, config: Config, shared_hosts: Sequence[str]) -> None:
        self._config, self._shared_hosts = config, shared_hosts

    def on_app_init(self, app_config: AppConfig) -> AppConfig:
        app_config.lifespan.append(self._running)
        return app_config

    @asynccontextmanager
    async def _running(self, app: Litestar) -> AsyncIterator[None]:
        async with WorkshopState.running(self._config, self._shared_hosts) as app.state.bench:
            yield

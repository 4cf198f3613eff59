"""The workshop's state while it runs, beside the server's `Service`."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, cast

from litestar import Litestar
from loky import cpu_count

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.config import Config
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.service import MAX_QUEUED_JOBS
from catanbot.hosting.server.workers import Workers
from catanbot.hosting.workshop.measuring import Match
from catanbot.hosting.workshop.saved_bots import Library
from catanbot.hosting.workshop.schemas import MatchRequest
from catanbot.hosting.workshop.watching.session_cache import SessionCache


@dataclass(slots=True)
class WorkshopState:
    config: Config
    library: Library
    sessions: SessionCache
    why_workers: Workers
    match: Match | None = None  # the latest

    @classmethod
    @asynccontextmanager
    async def running(cls, config: Config) -> AsyncIterator[Self]:
        """Raises `BadFile` if the saved bots cannot be read."""
        folder = Path(config.data)
        with Library.opened(folder / "workshop.sqlite") as library:
            async with aclosing(Workers(1, max_jobs=MAX_QUEUED_JOBS)) as why_workers:
                state = cls(config, library, SessionCache(folder / "records"), why_workers)
                try:
                    yield state
                finally:
                    if state.match:
                        await state.match.cancel()

    def start_match(self, request: MatchRequest) -> Match:
        if self.match and self.match.status == "running":
            raise ApiError("busy", "a match is being played already; stop it first")
        self.match = Match(request, self.config.workers or cpu_count(), self.config.engine)
        return self.match


def state_of(request: ApiRequest) -> WorkshopState:
    return cast(WorkshopState, request.app.state.workshop)


def owner_key(app: Litestar) -> str:
    """Available only while the app is running."""
    return cast(WorkshopState, app.state.workshop).library.owner_key

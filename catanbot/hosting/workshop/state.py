"""The workshop's state while it runs, beside the server's `Service`."""

import hmac
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, cast

from litestar import Litestar
from loky import cpu_count

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.config import Config
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.tokens import new_token
from catanbot.hosting.workshop.measuring import Match
from catanbot.hosting.workshop.saved_bots import Library
from catanbot.hosting.workshop.schemas import MatchRequest
from catanbot.hosting.workshop.watching.session_cache import SessionCache

ONE_TIME_KEY_SECONDS = 300


class OneTimeKey:
    def __init__(self) -> None:
        self.key, self._made_at, self._used = new_token(), time.monotonic(), False

    def use(self, key: str) -> bool:
        is_valid = not self._used and time.monotonic() - self._made_at < ONE_TIME_KEY_SECONDS
        if is_valid and hmac.compare_digest(key.encode(), self.key.encode()):
            self._used = True
            return True
        return False


@dataclass(slots=True)
class WorkshopState:
    config: Config
    library: Library
    sessions: SessionCache
    launch_key: OneTimeKey = field(default_factory=OneTimeKey)  # for the link on the browser's command line
    match: Match | None = None  # the latest

    @classmethod
    @asynccontextmanager
    async def running(cls, config: Config) -> AsyncIterator[Self]:
        """Raises `BadFile` if the saved bots cannot be read."""
        folder = Path(config.data)
        with Library.opened(folder / "workshop.sqlite") as library:
            state = cls(config, library, SessionCache(folder / "records"))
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


def launch_key(app: Litestar) -> str:
    """Works once in place of the owner's key, since other users of the machine can read a command line."""
    return cast(WorkshopState, app.state.workshop).launch_key.key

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
from catanbot.hosting.server.tokens import new_token
from catanbot.hosting.workshop.jobs.runner import JobRunner
from catanbot.hosting.workshop.saved_bots import WORKSHOP_FILE, Library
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
    jobs: JobRunner
    launch_key: OneTimeKey = field(default_factory=OneTimeKey)  # for the link on the browser's command line

    @classmethod
    @asynccontextmanager
    async def running(cls, config: Config) -> AsyncIterator[Self]:
        """Raises `BadFile` if the saved bots or results cannot be read."""
        folder = Path(config.data)
        with Library.opened(path := folder / "workshop.sqlite") as library:
            with WORKSHOP_FILE.errors_explained(path):
                jobs = JobRunner(library.connection)
            try:
                yield cls(config, library, SessionCache(folder / "records"), jobs)
            finally:
                await jobs.cancel()

    @property
    def workers(self) -> int:
        return self.config.workers or int(cpu_count())


def state_of(request: ApiRequest) -> WorkshopState:
    return cast(WorkshopState, request.app.state.workshop)


def owner_key(app: Litestar) -> str:
    """Available only while the app is running."""
    return cast(WorkshopState, app.state.workshop).library.owner_key


def launch_key(app: Litestar) -> str:
    """Works once in place of the owner's key, since other users of the machine can read a command line."""
    return cast(WorkshopState, app.state.workshop).launch_key.key

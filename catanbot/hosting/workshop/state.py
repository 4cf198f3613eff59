"""What the workshop adds to the server's `Service` while it runs."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from loky import cpu_count

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.config import Config
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.service import MOST_WAITING_JOBS
from catanbot.hosting.server.workers import Workers
from catanbot.hosting.workshop.library import Library
from catanbot.hosting.workshop.measuring import Match
from catanbot.hosting.workshop.schemas import MatchRequest
from catanbot.hosting.workshop.watching.archive import Archive


@dataclass(slots=True)
class WorkshopState:
    config: Config
    shared_hosts: Sequence[str]  # by which other devices reach the workshop
    library: Library
    archive: Archive
    explainers: Workers
    match: Match | None = None  # the latest

    @classmethod
    @asynccontextmanager
    async def running(cls, config: Config, shared_hosts: Sequence[str]) -> AsyncIterator[Self]:
        """Raises `BadFile` if the saved bots cannot be read."""
        folder = Path(config.data)
        with Library.opened(folder / "workshop.sqlite") as library:
            async with aclosing(Workers(1, most_jobs=MOST_WAITING_JOBS)) as explainers:
                bench = cls(config, shared_hosts, library, Archive(folder / "records"), explainers)
                try:
                    yield bench
                finally:
                    if bench.match:
                        await bench.match.cancel()

    def start_match(self, request: MatchRequest) -> Match:
        if self.match and self.match.status == "running":
            raise ApiError("busy", "a match is being played already; stop it first")
        self.match = Match(request, self.config.workers or cpu_count())
        return self.match


def bench_of(request: ApiRequest) -> WorkshopState:
    bench: WorkshopState = request.app.state.bench
    return bench

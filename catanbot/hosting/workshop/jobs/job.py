"""A job as it is stored and shown, and the handle by which its work reports."""

from collections.abc import Callable
from threading import Event
from typing import Any, Literal

from msgspec import Struct

from catanbot.hosting.workshop.schemas import Measuring, ReviewSettings, VersionName

Settings = Measuring | ReviewSettings
Status = Literal["running", "finished", "cancelled", "failed"]


class Job(Struct, kw_only=True):
    """This is a stored format."""

    number: int
    settings: Settings
    bot: VersionName | None  # that it measures; None for a review
    judgement: int
    started_at: float  # Unix time
    status: Status = "running"
    done: int = 0
    total: int = 0
    result: dict[str, Any] | None = None  # so far
    error: str | None = None


class Cancelled(Exception):
    pass


class Reporter:
    """Work runs in a thread, and changes its job only through this."""

    def __init__(self, job: Job) -> None:
        self._job, self.cancelled = job, Event()
        self.name = f"{job.number}-{job.started_at:.0f}"  # for its files; a restored workshop repeats numbers

    def progress(self, done: int, total: int) -> None:
        """Raises `Cancelled` once the owner has stopped the job."""
        self._job.done, self._job.total = done, total
        if self.cancelled.is_set():
            raise Cancelled

    def result(self, result: dict[str, Any]) -> None:
        self._job.result = result


Work = Callable[[Reporter], None]

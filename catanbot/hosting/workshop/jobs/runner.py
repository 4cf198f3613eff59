"""Runs one job at a time, since each takes every core, and keeps them all in the workshop's file."""

import asyncio
import logging
import sqlite3
import time

import msgspec

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.workshop.jobs.job import Cancelled, Job, Reporter, Settings, Work
from catanbot.hosting.workshop.schemas import VersionName
from catanbot.support.files import BadFile
from catanbot.support.sqlite import damage
from catanbot.tournaments.worker import WorkerError
from catanbot_runtime.search import JUDGEMENT_VERSION

_log = logging.getLogger("catanbot.server")

_SECONDS_BETWEEN_SAVES = 5
_NOUNS = {"match": "a match", "tuning": "a tuning", "terms": "a test of terms", "review": "a review"}


class JobRunner:
    def __init__(self, connection: sqlite3.Connection) -> None:
        """Raises `FormatError` for a stored job that is damaged."""
        self._connection = connection
        try:
            rows = connection.execute("SELECT number, job FROM jobs ORDER BY number")
            self.jobs = {number: msgspec.json.decode(job, type=Job) for number, job in rows}
        except msgspec.DecodeError as error:
            raise damage(f"in the table jobs: {error}") from None
        for job in self.jobs.values():
            if job.status == "running":  # when the workshop was killed
                job.status = "cancelled"
        self._latest: tuple[Job, Reporter, asyncio.Task[None]] | None = None

    @property
    def running(self) -> Job | None:
        return self._latest[0] if self._latest and not self._latest[2].done() else None

    def find(self, number: int) -> Job:
        if number not in self.jobs:
            raise ApiError("not_found", "there is no such result")
        return self.jobs[number]

    def require_idle(self) -> None:
        if job := self.running:
            raise ApiError(
                "busy", f"{_NOUNS[str(job.settings.__struct_config__.tag)]} is running already; stop it first"
            )

    def start(self, settings: Settings, bot: VersionName | None, work: Work) -> Job:
        number = max(self.jobs, default=0) + 1
        job = Job(number=number, settings=settings, bot=bot, judgement=JUDGEMENT_VERSION, started_at=time.time())
        return self.resume(job, work)

    def resume(self, job: Job, work: Work) -> Job:
        self.require_idle()
        self._save(job)
        self.jobs[job.number], job.status, job.error, reporter = job, "running", None, Reporter(job)
        self._latest = job, reporter, asyncio.create_task(self._run(job, reporter, work))
        return job

    async def cancel(self, number: int | None = None) -> None:
        """That job, or any. When this returns, its workers are gone."""
        if self._latest and number in (None, self._latest[0].number):
            _, reporter, task = self._latest
            reporter.cancelled.set()
            await asyncio.wait([task])

    async def _run(self, job: Job, reporter: Reporter, work: Work) -> None:
        working = asyncio.create_task(asyncio.to_thread(work, reporter))
        while (await asyncio.wait([working], timeout=_SECONDS_BETWEEN_SAVES))[1]:
            self._try_to_save(job)
        match error := working.exception():
            case None:
                job.status = "finished"
            case Cancelled():
                job.status = "cancelled"
            case BadFile(problem=problem):  # about the bot, which has no file here
                job.status, job.error = "failed", str(problem)
            case ValueError() | WorkerError():
                job.status, job.error = "failed", str(error)
            case _:
                _log.error("the job cannot go on", exc_info=error)
                job.status, job.error = "failed", "the workshop's terminal says why"
        self._try_to_save(job)

    def _try_to_save(self, job: Job) -> None:
        try:
            self._save(job)
        except sqlite3.Error as error:
            job.error = f"its result cannot be stored ({error}), and will be lost when the workshop closes"

    def _save(self, job: Job) -> None:
        with self._connection as connection:
            connection.execute("REPLACE INTO jobs VALUES (?, ?)", (job.number, msgspec.json.encode(job).decode()))

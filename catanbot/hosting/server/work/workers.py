"""A pool of worker processes for CPU-bound jobs, which would otherwise block the event loop."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakKeyDictionary

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.work import jobs
from catanbot.hosting.server.work.scheduler import SPARES, Account, Job, Owner, Scheduler
from catanbot.support.process_pool import ProcessPool

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Requests that may wait for a worker. A table's moves do not count, since the tables have limits of their own.
MAX_WAITING_PER_CLIENT, MAX_WAITING = 128, 1024

_ATTEMPTS = 3
_RECHECK_INTERVAL = 0.02  # seconds; a job that runs long makes way for a spare
_LONG_JOB = 0.25  # seconds; behind such jobs, a spare is started before anybody needs it


class WorkerLost(Exception):
    """The worker died on every attempt at a job."""


@dataclass(frozen=True, slots=True)
class _Call:
    function: Callable[[], Any]
    result: asyncio.Future[Any]


class Workers:
    """Runs jobs in the scheduler's order. A process starts when it is first needed, and gets jobs once it is ready.

    Each has an executor of its own, because a process that dies breaks its whole executor.
    """

    def __init__(self, count: int, metrics: Metrics) -> None:
        self._scheduler, self._most_processes, self._metrics = Scheduler(count, time.monotonic), count + SPARES, metrics
        self._waiting: dict[Job, _Call] = {}
        self._processes: set[ProcessPool] = set()
        self._idle: list[ProcessPool] = []  # a stack, since the last one has the warmest caches
        self._last_process: WeakKeyDictionary[Account, ProcessPool] = WeakKeyDictionary()  # of each table
        self._starting, self._closed = 0, False
        self._tasks: set[asyncio.Task[None]] = set()
        self._recheck: asyncio.TimerHandle | None = None
        metrics.waiting_jobs.set_function(lambda: len(self._waiting))

    async def run(self, owner: Owner, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Retries the job if its worker dies, so it must be idempotent. Cancelling it frees its place in the queue."""
        if owner.kind != "move":
            own = sum(job.owner.kind != "move" for job in self._scheduler.waiting_for(owner.client))
            if own >= MAX_WAITING_PER_CLIENT or (own and len(self._waiting) >= MAX_WAITING):
                raise ApiError("busy", "too many of your requests are waiting their turn; try again shortly")
        for _ in range(_ATTEMPTS):
            result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
            job = self._scheduler.add(owner)
            self._waiting[job] = _Call(partial(function, *arguments), result)
            try:
                self._dispatch()
                with suppress(BrokenExecutor):
                    return await result
            finally:
                if self._waiting.pop(job, None):
                    self._scheduler.remove(job)
        raise WorkerLost(f"{_ATTEMPTS} workers in a row died")

    def start_processes(self, count: int) -> None:
        """Has that many on their way, as far as the pool's size allows."""
        while self._starting < count and len(self._processes) < self._most_processes and self._start_process():
            pass

    async def aclose(self) -> None:
        self._closed = True
        await asyncio.gather(*(asyncio.to_thread(process.close) for process in self._processes))
        await asyncio.gather(*self._tasks)
        for call in self._waiting.values():
            call.result.cancel()

    def _dispatch(self) -> None:
        if self._closed:
            return
        while (job := self._scheduler.next()) and self._idle:
            warmest = self._last_process.get(job.table)
            process = self._last_process[job.table] = warmest if warmest in self._idle else self._idle[-1]
            self._idle.remove(process)
            self._scheduler.start(job)
            self._spawn(self._work(process, job, self._waiting.pop(job)))
        if job or (not self._idle and self._scheduler.held_for() >= _LONG_JOB):
            self.start_processes(max(1, min(len(self._waiting), self._scheduler.free_workers + 1)))
        if self._recheck is None and (self._waiting or not self._scheduler.free_workers):
            self._recheck = asyncio.get_running_loop().call_later(_RECHECK_INTERVAL, self._check_again)

    def _check_again(self) -> None:
        self._recheck = None
        self._dispatch()

    def _spawn(self, coroutine: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.remove)

    def _start_process(self) -> bool:
        try:
            process = ProcessPool(1)
        except OSError as error:
            self._cannot_start(error)
            return False
        self._processes.add(process)
        self._starting += 1
        self._spawn(self._warm_up(process))
        return True

    async def _warm_up(self, process: ProcessPool) -> None:
        try:
            await self._submit(process, jobs.warm_up)
        except Exception as error:
            await self._discard(process)
            self._cannot_start(error)
            await asyncio.sleep(_RECHECK_INTERVAL)
        else:
            self._idle.append(process)
        self._starting -= 1
        self._dispatch()

    def _cannot_start(self, error: Exception) -> None:
        """Fails one job, unless a process that is at work will get to it."""
        if len(self._processes) <= self._starting and (job := self._scheduler.next()):
            self._scheduler.remove(job)
            if not (result := self._waiting.pop(job).result).done():
                result.set_exception(error)

    async def _work(self, process: ProcessPool, job: Job, call: _Call) -> None:
        """Outlasts a caller that is cancelled, since the process stays busy."""
        failure, result, cpu_seconds = None, None, None
        try:
            result, cpu_seconds = await self._submit(process, partial(jobs.timed, call.function))
        except BaseException as error:  # a player may even call `sys.exit`
            failure = error if isinstance(error, Exception) else WorkerLost("the job was interrupted")
        self._scheduler.finish(job, cpu_seconds)
        self._metrics.count_job(job.owner.kind, job.started_at - job.queued_at, time.monotonic() - job.started_at)
        if isinstance(failure, BrokenExecutor):
            await self._discard(process)
        else:
            self._idle.append(process)
        if not call.result.done():
            call.result.set_exception(failure) if failure else call.result.set_result(result)
        self._dispatch()

    async def _submit(self, process: ProcessPool, function: Callable[[], T]) -> T:
        if self._closed:
            raise WorkerLost("the server is stopping")
        return await asyncio.wrap_future(process.submit(function))

    async def _discard(self, process: ProcessPool) -> None:
        self._processes.discard(process)
        await asyncio.to_thread(process.close)

"""A pool of worker processes for CPU-bound jobs, which would otherwise block the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import TypeVar, TypeVarTuple

from catanbot.hosting.server.errors import ApiError
from catanbot.support.process_pool import ProcessPool

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_ATTEMPTS = 3


class WorkerLost(Exception):
    """The worker died on every attempt at a job."""


class Workers:
    """Runs jobs in order of arrival. Once `max_jobs` are running or queued, it refuses more as `busy`."""

    def __init__(self, count: int, *, max_jobs: int | None = None) -> None:
        self.count, self._max_jobs, self._jobs = count, max_jobs, 0
        self._all = [_Worker() for _ in range(count)]
        # A stack: the worker that finished last has the warmest caches, and one that is never needed never starts.
        self._idle = self._all.copy()
        self._free_workers = asyncio.Semaphore(count)

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Retries the job if its worker dies, so a job must be idempotent."""
        if self._jobs == self._max_jobs:
            raise ApiError("busy", "too many requests like this one are waiting their turn; try again shortly")
        self._jobs += 1
        try:
            async with self._free_workers:
                worker = self._idle.pop()
                try:
                    return await worker.run(job, *arguments)
                finally:
                    self._idle.append(worker)
        finally:
            self._jobs -= 1

    async def aclose(self) -> None:
        await asyncio.gather(*(worker.aclose() for worker in self._all))


class _Worker:
    """One process with an executor of its own, because a process that dies breaks its whole executor."""

    def __init__(self) -> None:
        self._process: ProcessPool | None = None

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        for _ in range(_ATTEMPTS):
            if self._process is None:
                self._process = ProcessPool(1)
            try:
                return await asyncio.wrap_future(self._process.submit(job, *arguments))
            except BrokenExecutor:
                await self.aclose()
        raise WorkerLost(f"{_ATTEMPTS} workers in a row died")

    async def aclose(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            await asyncio.to_thread(process.close)

"""Processes that think and compile, so that the one which answers requests never holds the interpreter for long."""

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
    """Every worker that was given the job died."""


class Workers:
    """Jobs are taken in the order they come. With `most_jobs` in hand already, another is refused as `busy`."""

    def __init__(self, count: int, *, most_jobs: int | None = None) -> None:
        self.count, self._most_jobs, self._jobs = count, most_jobs, 0
        self._all = [_Worker() for _ in range(count)]
        # The last to finish has the warmest caches, and one that is never needed is never started.
        self._idle = self._all.copy()
        self._vacancies = asyncio.Semaphore(count)

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """A job is run again if its worker dies, so it must be safe to repeat."""
        if self._jobs == self._most_jobs:
            raise ApiError("busy", "too many requests like this one are waiting their turn; try again shortly")
        self._jobs += 1
        try:
            async with self._vacancies:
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
    """An executor to itself, since one death breaks a whole executor."""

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

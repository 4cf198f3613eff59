"""Keeps a pool busy, and hands its results on in the order they were asked for."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import BrokenExecutor
from itertools import islice

from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.run.pools import Pending, Pool
from catanbot.tournaments.worker import WorkerError

_MOST_RESTARTS = 3  # in a row, with no rotation finished between them


def in_order(pool: Pool, jobs: Iterable[Job]) -> Generator[Recorded, None, None]:
    """Only the pool's window of jobs is drawn ahead, so `jobs` may be endless. Closing cancels those in flight."""
    jobs = iter(jobs)
    unfinished: deque[Job] = deque()
    flying: deque[Pending] = deque()  # for the first of the unfinished, and for all unless the pool has just broken
    restarts = 0
    try:
        while True:
            unfinished.extend(islice(jobs, max(0, pool.window - len(unfinished))))
            if not unfinished:
                return
            try:
                while len(flying) < len(unfinished):
                    flying.append(pool.submit(unfinished[len(flying)]))
                recorded = flying[0].result()
            except BrokenExecutor as error:
                restarts += 1
                if restarts > _MOST_RESTARTS:
                    raise WorkerError("the workers keep dying; they may be short of memory, so try fewer") from error
                flying.clear()
                pool.restart()
            else:
                restarts = 0
                unfinished.popleft()
                flying.popleft()
                yield recorded
    finally:
        for pending in flying:
            pending.cancel()

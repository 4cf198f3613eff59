"""Chooses where games are played: in this process, in worker processes, on the caller's executor or on a cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing, contextmanager
from typing import TypeVar

from loky import cpu_count

from catanbot.engines.choice import Engine, usable_engine
from catanbot.support.process_pool import JOBS_PER_WORKER, CannotStartWorkers, Pool, ProcessPool
from catanbot.tournaments.worker import WorkerError
from catanbot_runtime.arguments import checked_count

T = TypeVar("T")


@contextmanager
def open_pool(
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    *,
    jobs_per_worker: int = JOBS_PER_WORKER,
) -> Iterator[Pool]:
    """By default, it starts a process for each core. With an `executor`, `workers` says how many that has."""
    if workers is not None:
        workers = checked_count("workers", workers)
    try:
        with closing(_pool_for(workers, executor, scheduler, jobs_per_worker)) as pool:
            yield pool
    except BrokenExecutor as error:
        if executor is not None:
            raise WorkerError("the executor is broken, as it is when one of its workers dies") from error
        causes = "they may be short of memory, so try fewer, or a Python player may be ending its process"
        raise WorkerError(f"the workers keep dying; {causes}") from error
    except CannotStartWorkers as error:
        advice = "they need to write shared memory, as in /dev/shm, and to start processes; one worker needs neither"
        raise WorkerError(f"the workers cannot be started: {error}; {advice}") from error


def engine_on(pool: Pool, wanted: Engine) -> Engine:
    """Local workers share this process's kernel, so it is built here, once. A cluster's workers load their own."""
    return wanted if pool.is_remote else usable_engine(wanted)


def _pool_for(workers: int | None, executor: Executor | None, scheduler: str | None, jobs_per_worker: int) -> Pool:
    if scheduler is not None:
        if workers is not None or executor is not None:
            raise ValueError("a scheduler brings its own workers, so give it without workers or an executor")
        from catanbot.tournaments.run.cluster import Cluster

        return Cluster(scheduler)
    if executor is not None:
        return ExternalExecutor(executor, workers or getattr(executor, "_max_workers", None) or cpu_count())
    workers = workers or cpu_count()
    return InProcess() if workers == 1 else ProcessPool(workers, jobs_per_worker)


class InProcess(Pool):
    window = 1

    def submit(self, job: Callable[[], T], /) -> Future[T]:
        done: Future[T] = Future()
        done.set_result(job())
        return done


class ExternalExecutor(Pool):
    """The caller's own executor, which only the caller may restart or shut down."""

    def __init__(self, executor: Executor, workers: int) -> None:
        self._executor, self.window = executor, workers * JOBS_PER_WORKER

    def submit(self, job: Callable[[], T], /) -> Future[T]:
        return self._executor.submit(job)

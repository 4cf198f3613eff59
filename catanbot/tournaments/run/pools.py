"""Where rotations are played: in this process, in processes of our own, or on someone else's executor."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Protocol

from loky import cpu_count

from catanbot.support.process_pool import ProcessPool
from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.worker import WorkerError, serialise_job, work
from catanbot_runtime.model.ruleset import check_count

# Results are taken in order, so the workers need enough in hand to stay busy behind one slow rotation.
JOBS_FOR_A_WORKER = 4


class Pending(Protocol):
    def result(self) -> Recorded: ...

    def cancel(self) -> object: ...


class Pool(Protocol):
    @property
    def window(self) -> int:
        """How many jobs to keep in flight."""

    def submit(self, job: Job) -> Pending: ...

    def restart(self) -> None:
        """Start again after `BrokenExecutor`, or raise `WorkerError`."""

    def close(self) -> None: ...


@contextmanager
def open_pool(
    workers: int | None = None, executor: Executor | None = None, scheduler: str | None = None
) -> Iterator[Pool]:
    """By default, a process for each core. With an `executor`, `workers` says how many it has."""
    if workers is not None:
        check_count("workers", workers)
    pool: Pool
    if scheduler is not None:
        if workers is not None or executor is not None:
            raise ValueError("a scheduler brings its own workers, so give it without workers or an executor")
        from catanbot.tournaments.run.cluster import Cluster

        pool = Cluster(scheduler)
    elif executor is not None:
        pool = ExternalExecutor(executor, workers or getattr(executor, "_max_workers", None) or cpu_count())
    else:
        workers = workers or cpu_count()
        pool = InProcess() if workers == 1 else Processes(workers)
    try:
        yield pool
    finally:
        pool.close()


class InProcess:
    window = 1

    def submit(self, job: Job) -> Pending:
        done: Future[Recorded] = Future()
        done.set_result(work(*serialise_job(job)))
        return done

    def restart(self) -> None:
        pass

    def close(self) -> None:
        pass


class ExternalExecutor:
    """The caller's executor, which is the caller's to mend and to shut down."""

    def __init__(self, executor: Executor, workers: int) -> None:
        self._executor, self.window = executor, workers * JOBS_FOR_A_WORKER

    def submit(self, job: Job) -> Pending:
        return self._executor.submit(work, *serialise_job(job))

    def restart(self) -> None:
        raise WorkerError("the executor is broken, as it is when one of its workers dies")

    def close(self) -> None:
        pass


class Processes:
    def __init__(self, workers: int) -> None:
        self._workers, self.window = workers, workers * JOBS_FOR_A_WORKER
        self._processes = ProcessPool(workers)

    def submit(self, job: Job) -> Pending:
        return self._processes.submit(work, *serialise_job(job))

    def restart(self) -> None:
        self.close()
        self._processes = ProcessPool(self._workers)

    def close(self) -> None:
        self._processes.close()

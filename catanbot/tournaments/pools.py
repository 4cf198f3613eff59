"""Where rotations are played: in this process, in processes of our own, or on someone else's executor."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from threading import Thread
from typing import Protocol

from loky import ProcessPoolExecutor, cpu_count

from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.matches import check_count
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.worker import WorkerError, sealed, work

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
        from catanbot.tournaments.cluster import Cluster

        pool = Cluster(scheduler)
    elif executor is not None:
        pool = Borrowed(executor, workers or getattr(executor, "_max_workers", None) or cpu_count())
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
        done.set_result(work(*sealed(job)))
        return done

    def restart(self) -> None:
        pass

    def close(self) -> None:
        pass


class Borrowed:
    """The caller's executor, which is the caller's to mend and to shut down."""

    def __init__(self, executor: Executor, workers: int) -> None:
        self._executor, self.window = executor, workers * JOBS_FOR_A_WORKER

    def submit(self, job: Job) -> Pending:
        return self._executor.submit(work, *sealed(job))

    def restart(self) -> None:
        raise WorkerError("the executor is broken, as it is when one of its workers dies")

    def close(self) -> None:
        pass


class Processes:
    """Spawned by loky, which unlike `multiprocessing` does not run the caller's script again in each of them.

    They hang on a lifeline: a pipe that closes when this process lets go of it or dies, in whatever way.
    """

    def __init__(self, workers: int) -> None:
        self._workers, self.window = workers, workers * JOBS_FOR_A_WORKER
        self._start()

    def submit(self, job: Job) -> Pending:
        # Processes start here, and inherit the mask. That covers the time before they can ignore Ctrl-C.
        with _interrupts_held():
            return self._executor.submit(work, *sealed(job))

    def restart(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        for end in self._lifeline:
            end.close()
        self._executor.shutdown()

    def _start(self) -> None:
        self._lifeline = theirs, _ = Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(self._workers, initializer=_hold_on, initargs=(theirs,))


def _hold_on(lifeline: Connection) -> None:
    def exit_once_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the workers too, but is the parent's to act on
    Thread(target=exit_once_cut, daemon=True).start()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # left until a worker starts, this would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)

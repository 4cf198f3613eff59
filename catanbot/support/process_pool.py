"""Worker processes that cannot outlive their parent, and the loop that keeps any pool of workers busy."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from threading import Lock, Thread
from typing import Protocol, TypeVar, TypeVarTuple

from loky import ProcessPoolExecutor

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Arguments = TypeVarTuple("Arguments")

# Results are taken in order, so the other workers need enough queued jobs to stay busy behind a slow one.
JOBS_PER_WORKER = 4
_MOST_RESTARTS = 3  # in a row, with no job finished between them


class CannotStartWorkers(OSError):
    """The system refused a process, a pipe or a semaphore."""


class Task(Protocol[T_co]):
    def result(self) -> T_co: ...

    def cancel(self) -> object: ...


class Pool(Protocol):
    window: int  # how many jobs to keep in flight
    is_remote: bool = False  # whether its workers are on other machines

    def submit(self, job: Callable[[], T], /) -> Task[T]: ...

    def restart(self) -> None:
        """Called after `BrokenExecutor`. A pool that cannot start new workers does nothing."""
        return

    def close(self) -> None:
        return


def in_order(pool: Pool, jobs: Iterable[Callable[[], T]]) -> Generator[T, None, None]:
    """Gives the jobs' results in the order of the jobs, which may be endless. Closing it cancels those in flight.

    Jobs are run again after a worker dies. If workers keep dying, it raises `BrokenExecutor`.
    """
    jobs = iter(jobs)
    unfinished: deque[Callable[[], T]] = deque()
    tasks: deque[Task[T]] = deque()  # for those unfinished jobs that the pool has been given
    restarts = 0
    try:
        while True:
            unfinished.extend(islice(jobs, max(0, pool.window - len(unfinished))))
            if not unfinished:
                return
            try:
                while len(tasks) < len(unfinished):
                    tasks.append(pool.submit(unfinished[len(tasks)]))
                result = tasks[0].result()
            except BrokenExecutor:
                restarts += 1
                if restarts > _MOST_RESTARTS:
                    raise
                tasks.clear()
                pool.restart()
            else:
                restarts = 0
                unfinished.popleft()
                tasks.popleft()
                yield result
    finally:
        for task in tasks:
            task.cancel()


class ProcessPool:
    """Each worker watches a pipe, and exits when this process closes it or dies. Any thread may close the pool.

    loky starts the workers because, unlike `multiprocessing`, it does not run the caller's script again in each.
    """

    is_remote = False

    def __init__(self, count: int, jobs_per_worker: int = JOBS_PER_WORKER) -> None:
        self._count, self.window = count, count * jobs_per_worker
        self._lock, self._closed = Lock(), False
        self._start()

    def submit(self, job: Callable[[*Arguments], T], /, *arguments: *Arguments) -> Future[T]:
        """Once any worker has died, this or the future raises `BrokenExecutor`."""
        # Workers start here and inherit the signal mask, which protects them until they can ignore Ctrl-C.
        with self._lock, _starting(), _interrupts_blocked():
            return self._executor.submit(job, *arguments)

    def restart(self) -> None:
        with self._lock:
            if not self._closed:
                self._stop()
                self._start()

    def close(self) -> None:
        """Ends the workers, even in the middle of a job, and waits until they are gone."""
        with self._lock:
            self._closed = True
            self._stop()

    def _start(self) -> None:
        with _starting():
            self._pipe = theirs, _ = Pipe(duplex=False)
            self._executor = ProcessPoolExecutor(self._count, initializer=_watch_parent, initargs=(theirs,))

    def _stop(self) -> None:
        for end in self._pipe:
            end.close()
        self._executor.shutdown()


@contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotStartWorkers((error.strerror or str(error)).lower()) from error


def _watch_parent(pipe: Connection) -> None:
    def exit_when_closed() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the workers too, but is the parent's to act on
    Thread(target=exit_when_closed, daemon=True).start()


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # if it started later, with the first worker, it would clear the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)

"""Worker processes that cannot outlive the one that started them."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from threading import Thread
from typing import TypeVar, TypeVarTuple

from loky import ProcessPoolExecutor

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class ProcessPool:
    """Spawned by loky, which unlike `multiprocessing` does not run the caller's script again in each of them.

    They hang on a lifeline: a pipe that closes when this process lets go of it or dies, in whatever way.
    """

    def __init__(self, count: int) -> None:
        self._lifeline = theirs, _ = Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(count, initializer=_hold_on, initargs=(theirs,))

    def submit(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> Future[T]:
        """Once any of them has died, this or the future raises `BrokenExecutor`."""
        # Processes start here, and inherit the mask. That covers the time before they can ignore Ctrl-C.
        with _interrupts_held():
            return self._executor.submit(job, *arguments)

    def close(self) -> None:
        """End them, even in the middle of a job, and wait until they are gone."""
        for end in self._lifeline:
            end.close()
        self._executor.shutdown()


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

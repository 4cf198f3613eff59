"""A Dask cluster as a pool. Importing this without the `cluster` extra raises `WorkerError`."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import metadata
from typing import TypeVar

from catanbot.support.process_pool import JOBS_PER_WORKER, Pool, Task
from catanbot.tournaments.worker import WorkerError, engine_version

try:
    from distributed import Client, Future, KilledWorker, Security
    from distributed.comm.addressing import get_address_host_port, parse_address
    from distributed.utils import silence_logging_cmgr
    from distributed.versions import VersionMismatchWarning
except ImportError:
    raise WorkerError("a scheduler needs Dask: pip install -e '.[cluster]' in a checkout") from None

T = TypeVar("T")

_SECONDS_BETWEEN_COUNTS = 5

_log = logging.getLogger(__name__)


class Cluster(Pool):
    """Workers may come and go. Dask gives a dead worker's jobs to another, and each job checks the version."""

    is_remote = True

    def __init__(self, address: str) -> None:
        _check_address(address)
        self._address, self._counted_at = address, -float("inf")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", VersionMismatchWarning)  # of libraries that no game depends on
                self._client = Client(address, set_as_default=False)
        except OSError:
            raise WorkerError(f"no Dask scheduler answers at {address}") from None
        try:
            self._check_releases()
        except BaseException:
            self.close()
            raise
        self.window = JOBS_PER_WORKER

    def submit(self, job: Callable[[], T], /) -> Task[T]:
        with _failures_explained(self._address):
            if time.monotonic() - self._counted_at > _SECONDS_BETWEEN_COUNTS:
                self.window = max(1, sum(self._client.nthreads().values())) * JOBS_PER_WORKER
                self._counted_at = time.monotonic()
            return _DaskTask(self._client.submit(job, pure=False), self._address)

    def close(self) -> None:
        with silence_logging_cmgr(logging.CRITICAL):  # it logs a traceback if the scheduler has gone
            self._client.close()

    def _check_releases(self) -> None:
        """Refuses, before any game and by address, the workers and the scheduler that have another release."""

        def release() -> str:  # Dask sends a local function by value, so it runs with any catanbot or none
            return next((f"catanbot {each.version}" for each in metadata.distributions(name="catanbot")), "no catanbot")

        with _failures_explained(self._address):
            answers = self._client.run(release, on_error="ignore")
            releases = {f"the worker at {address}": answer for address, answer in sorted(answers.items())}
            releases["the scheduler"] = self._client.run_on_scheduler(release)  # it unpickles each task
        if not answers:
            _log.warning("the scheduler at %s has no workers yet; games start when one joins", self._address)
        if others := [f"{who} has {theirs}" for who, theirs in releases.items() if theirs != release()]:
            raise WorkerError(f"this run needs {release()}, but {'; '.join(others)}")


class _DaskTask(Task[T]):
    def __init__(self, future: "Future[T]", address: str) -> None:
        self._future, self._address = future, address

    def result(self) -> T:
        with _failures_explained(self._address):
            return self._future.result()

    def cancel(self) -> None:
        self._future.release()  # the scheduler drops a task that nobody waits for


def _check_address(address: str) -> None:
    """Dask would refuse these too, but its failed client then delays the exit by a minute."""
    try:
        get_address_host_port(address, strict=False)
    except (ValueError, NotImplementedError) as error:
        raise ValueError(f"{address!r} is not a scheduler's address, such as tcp://HOST:8786: {error}") from None
    if parse_address(address)[0] in ("tls", "wss") and Security().get_connection_args("client")["ssl_context"] is None:
        raise WorkerError(f"{address} needs certificates: name them under distributed.comm.tls in Dask's settings")


@contextmanager
def _failures_explained(address: str) -> Iterator[None]:
    try:
        yield
    except KilledWorker:
        raise WorkerError("the same rotation has killed several workers; they may be short of memory") from None
    except ImportError as error:
        raise WorkerError(f"a worker lacks what this run needs, {engine_version()}: {error}") from None
    except (CancelledError, OSError):
        raise WorkerError(f"the scheduler at {address} has gone, or has dropped this run") from None

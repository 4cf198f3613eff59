"""A Dask cluster as a pool. Importing this without the `cluster` extra raises `WorkerError`."""

import logging
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.run.pools import JOBS_FOR_A_WORKER, Pending
from catanbot.tournaments.worker import WorkerError, own_engine_version, serialise_job, work

try:
    from distributed import Client, Future, KilledWorker, Security
    from distributed.comm.addressing import get_address_host_port, parse_address
    from distributed.utils import silence_logging_cmgr
    from distributed.versions import VersionMismatchWarning
except ImportError:
    raise WorkerError("a scheduler needs Dask: pip install -e '.[cluster]' in a checkout") from None

_SECONDS_BETWEEN_COUNTS = 5

_log = logging.getLogger(__name__)


class Cluster:
    """Workers may come and go: Dask gives a dead one's jobs to another, and every job checks the edition."""

    def __init__(self, address: str) -> None:
        _check_address(address)
        self._address = address
        self._threads, self._counted = 0, -float("inf")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", VersionMismatchWarning)  # of libraries that no game depends on
                self._client = Client(address, set_as_default=False)
        except OSError:
            raise WorkerError(f"no Dask scheduler answers at {address}") from None
        try:
            self._check_editions()
        except BaseException:
            self.close()
            raise

    @property
    def window(self) -> int:
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            with _failures_explained(self._address):
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return max(1, self._threads) * JOBS_FOR_A_WORKER

    def submit(self, job: Job) -> Pending:
        with _failures_explained(self._address):
            return _Task(self._client.submit(work, *serialise_job(job), pure=False), self._address)

    def restart(self) -> None:
        raise WorkerError(f"the cluster at {self._address} is broken")

    def close(self) -> None:
        with silence_logging_cmgr(logging.CRITICAL):  # it logs a traceback if the scheduler has gone
            self._client.close()

    def _check_editions(self) -> None:
        """Those who are there at the start are refused before any game, and by name."""

        def edition_there() -> str:  # a local function travels whole, so it runs where catanbot is missing
            try:
                from catanbot.tournaments.worker import own_engine_version
            except ImportError:
                return "no catanbot that plays tournaments"
            return own_engine_version()

        with _failures_explained(self._address):
            answers = self._client.run(edition_there, on_error="ignore")
            editions = {
                f"the worker at {address}": engine_version for address, engine_version in sorted(answers.items())
            }
            editions["the scheduler"] = self._client.run_on_scheduler(edition_there)  # it unpickles each task
        if not answers:
            _log.warning("the scheduler at %s has no workers yet; games start when one joins", self._address)
        if strangers := [
            f"{who} has {engine_version}"
            for who, engine_version in editions.items()
            if engine_version != own_engine_version()
        ]:
            raise WorkerError(f"this run needs {own_engine_version()}, but {'; '.join(strangers)}")


class _Task:
    def __init__(self, future: "Future[Recorded]", address: str) -> None:
        self._future, self._address = future, address

    def result(self) -> Recorded:
        with _failures_explained(self._address):
            return self._future.result()

    def cancel(self) -> None:
        self._future.release()  # the scheduler drops a task that nobody waits for


def _check_address(address: str) -> None:
    """A client that fails on any of these holds up the exit for a minute."""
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
        raise WorkerError(f"a worker lacks what this run needs, {own_engine_version()}: {error}") from None
    except (CancelledError, OSError):
        raise WorkerError(f"the scheduler at {address} has gone, or has dropped this run") from None

"""Decides which job runs next. It knows no processes, and is told the time.

The client that has used the least work goes first, and of its tables the one that will have used the least when its job
is done. Use fades, so that an old debt is forgiven. It also counts for less the longer a job has waited, so that a debt
is paid in many short waits and not in one long one.

A job cannot be interrupted, so order alone would leave a cheap job waiting for a dear one to end. So while every
worker is on a job that is far dearer, a cheap one that somebody is waiting for runs on a spare. A client gets one spare
at most: if its job only looked cheap, there is still a spare for everybody else.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from itertools import count
from math import exp2
from typing import Literal, NamedTuple

from cachetools import LRUCache

SPARES = 2

_HALF_LIFE = 10.0  # seconds
_FAR_DEARER = 4  # times
_SHORT_JOB = 0.02  # seconds; nobody needs a spare behind one
_PATIENCE = 8  # a wait of this many times a job's own length halves the use that counts against it
_LEAST_JOB, _NO_USE = 1e-3, 1e-5  # seconds; a use that has faded below the second ties with none
_ATTENDED_SHARE = 16  # of a client's work, against 1 for a table at which nobody is waiting
_PEAK_DECAY = 0.9  # for each job
_MOST_ACCOUNTS = 20_000

Kind = Literal["move", "hint", "choose", "compile", "explain"]


class Owner(NamedTuple):
    """Whose job it is."""

    kind: Kind
    client: str
    table: Hashable  # or, for a job at no table, the bot
    player: Hashable = None  # at that table; its earlier jobs predict this one's seconds
    guess: float | None = None  # the seconds of that player's first job; by default, those of the client's other jobs
    is_attended: Callable[[], bool] = lambda: True  # whether anybody is waiting for it


@dataclass(eq=False, slots=True, weakref_slot=True)
class Account:
    """The work of a client, a table or a player."""

    used: float = 0
    used_at: float = 0
    started_at: float = 0  # its latest job
    peak: float | None = None  # the processor time of its dearest recent job
    running: list["Job"] = field(default_factory=list)

    def use(self, now: float) -> float:
        """A running job counts for all that it is expected to take."""
        use = self._faded(now)
        for job in self.running:
            use += job.length(now)
        return use

    def charge(self, seconds: float, cpu_seconds: float, now: float) -> None:
        self.used, self.used_at = self._faded(now) + seconds, now
        self.peak = max(cpu_seconds, _PEAK_DECAY * (self.peak or 0))

    def _faded(self, now: float) -> float:
        return self.used * exp2((self.used_at - now) / _HALF_LIFE)


@dataclass(eq=False, slots=True)
class Job:
    owner: Owner
    number: int
    client: Account
    table: Account
    player: Account
    queued_at: float
    started_at: float = 0
    planned: float = 0  # what was expected of it when it started
    on_spare: bool = False

    def expected(self, now: float) -> float:
        if self.player.peak is not None:
            return self.player.peak
        if self.owner.guess is not None:
            return self.owner.guess
        return max([self.client.peak or 0, *(job.length(now) for job in self.client.running)])

    def client_rank(self, now: float) -> float:
        """Among the clients' oldest jobs."""
        waited = now - max(self.queued_at, self.client.started_at)
        return self._discounted(self.client.use(now), waited, self.expected(now))

    def table_rank(self, now: float) -> float:
        """Among its client's jobs. Its own length is discounted twice, so that cheap ones cannot starve it."""
        waited, expected = now - self.queued_at, self.expected(now)
        use = self.table.use(now) + self._discounted(expected, waited, expected)
        return self._discounted(use / _ATTENDED_SHARE if self.owner.is_attended() else use, waited, expected)

    @staticmethod
    def _discounted(use: float, waited: float, expected: float) -> float:
        return use / (1 + waited / (_PATIENCE * (expected + _LEAST_JOB))) if use > _NO_USE else 0

    def length(self, now: float) -> float:
        return max(self.planned, now - self.started_at)


class Scheduler:
    def __init__(self, workers: int, clock: Callable[[], float]) -> None:
        self._workers, self._clock, self._numbers = workers, clock, count()
        self._accounts: LRUCache[Hashable, Account] = LRUCache(_MOST_ACCOUNTS)
        self._waiting: dict[str, list[Job]] = {}
        self._running: list[Job] = []

    @property
    def free_workers(self) -> int:
        return self._workers - len(self._on_workers())

    def waiting_for(self, client: str) -> Iterable[Job]:
        return self._waiting.get(client, ())

    def add(self, owner: Owner) -> Job:
        keys = (owner.client,), (owner.client, owner.table), (owner.client, owner.table, owner.kind, owner.player)
        client, table, player = (self._accounts.setdefault(key, Account()) for key in keys)
        job = Job(owner, next(self._numbers), client, table, player, self._clock())
        self._waiting.setdefault(owner.client, []).append(job)
        return job

    def remove(self, job: Job) -> None:
        """Takes a waiting job out of the queue."""
        jobs = self._waiting[job.owner.client]
        jobs.remove(job)
        if not jobs:
            del self._waiting[job.owner.client]

    def next(self) -> Job | None:
        """The job to start now, if any. With time alone, None can become a job."""
        now, queues = self._clock(), list(self._waiting.values())
        if not self.free_workers:
            queues = self._fit_for_a_spare(queues, now)
        jobs = min(queues, key=lambda jobs: (jobs[0].client_rank(now), jobs[0].number), default=())
        return min(jobs, key=lambda job: job.table_rank(now), default=None)  # the earliest of equals

    def start(self, job: Job) -> None:
        """For the job that `next` has just given."""
        self.remove(job)
        now = self._clock()
        job.started_at, job.planned, job.on_spare = now, job.expected(now), not self.free_workers
        job.client.started_at = now
        for running in (self._running, job.client.running, job.table.running):
            running.append(job)

    def finish(self, job: Job, cpu_seconds: float | None = None) -> None:
        """Use is the time for which it held its process. Processor time predicts better, on a busy machine."""
        now = self._clock()
        seconds = now - job.started_at
        for running in (self._running, job.client.running, job.table.running):
            running.remove(job)
        for account in (job.client, job.table, job.player):
            account.charge(seconds, seconds if cpu_seconds is None else cpu_seconds, now)

    def held_for(self) -> float:
        """The length of the shortest job on a worker, or 0 if one is free."""
        now = self._clock()
        return 0 if self.free_workers else min(job.length(now) for job in self._on_workers())

    def _on_workers(self) -> list[Job]:
        return [job for job in self._running if not job.on_spare]

    def _fit_for_a_spare(self, queues: list[list[Job]], now: float) -> list[list[Job]]:
        holders, held_for = [job.owner.client for job in self._running if job.on_spare], self.held_for()
        if len(holders) == SPARES or held_for < _SHORT_JOB:
            return []
        others = (jobs for jobs in queues if jobs[0].owner.client not in holders)
        cheap = (
            [job for job in jobs if job.owner.is_attended() and _FAR_DEARER * job.expected(now) <= held_for]
            for jobs in others
        )
        return list(filter(None, cheap))

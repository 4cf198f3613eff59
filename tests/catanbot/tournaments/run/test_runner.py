from concurrent.futures import BrokenExecutor
from itertools import count, islice

import pytest

from catanbot import WorkerError
from catanbot.tournaments.run.runner import in_order


class ScriptedPool:
    """A job is a number, and its own result. The pool breaks at each of `breaks` in turn."""

    window = 5

    def __init__(self, breaks=()):
        self.breaks, self.submitted, self.cancelled, self.restarts = list(breaks), [], [], 0

    def submit(self, job):
        self.submitted.append(job)
        return ScriptedPending(self, job)

    def restart(self):
        self.restarts += 1


class ScriptedPending:
    def __init__(self, pool, job):
        self.pool, self.job = pool, job

    def result(self):
        if self.pool.breaks[:1] == [self.job]:
            raise BrokenExecutor(self.pool.breaks.pop(0))
        return self.job

    def cancel(self):
        self.pool.cancelled.append(self.job)


def test_only_a_window_is_in_flight_and_stopping_cancels_it():
    pool = ScriptedPool()
    results = in_order(pool, count())
    assert list(islice(results, 10)) == list(range(10))
    results.close()
    assert (pool.submitted, pool.cancelled) == (list(range(14)), list(range(10, 14)))


def test_a_broken_pool_is_restarted_as_often_as_it_gets_somewhere():
    pool = ScriptedPool(breaks=[0, 2, 2, 3, 7, 9])
    assert list(in_order(pool, range(10))) == list(range(10))
    assert pool.restarts == 6


def test_a_job_that_always_kills_its_worker_ends_the_run():
    with pytest.raises(WorkerError, match="keep dying"):
        list(in_order(ScriptedPool(breaks=[2] * 100), range(10)))

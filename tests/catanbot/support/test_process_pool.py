import os
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from functools import partial
from itertools import count, islice

import pytest

from catanbot import WorkerError
from catanbot.support.process_pool import ProcessPool, in_order
from catanbot.tournaments.run.pools import open_pool
from tests.catanbot.tournaments.running import pool_workers, wait_until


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
    with pytest.raises(BrokenExecutor):
        list(in_order(ScriptedPool(breaks=[2] * 100), range(10)))


@pytest.mark.slow
def test_real_workers_that_keep_dying_are_reported():
    with pytest.raises(WorkerError, match="keep dying"), open_pool(2) as pool:
        list(in_order(pool, [partial(os._exit, 1)]))


@pytest.mark.slow
def test_closing_a_pool_ends_a_loop_on_another_thread_and_starts_no_new_worker():
    pool = ProcessPool(1)
    with ThreadPoolExecutor(1) as threads:
        loop = threads.submit(list, in_order(pool, [partial(time.sleep, 600)]))
        wait_until(pool_workers)
        pool.close()
        assert isinstance(loop.exception(), RuntimeError)
    assert not pool_workers()

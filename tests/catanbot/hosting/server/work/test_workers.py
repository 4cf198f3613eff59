import asyncio
import os
import time
from contextlib import aclosing

import pytest

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.work import workers
from catanbot.hosting.server.work.scheduler import Owner
from catanbot.hosting.server.work.workers import WorkerLost, Workers


def with_workers(test):
    async def run():
        async with asyncio.timeout(90), aclosing(Workers(1, Metrics())) as pool:
            await test(pool)

    asyncio.run(run())


def test_a_full_queue_refuses_only_the_client_that_filled_it_and_cancelling_makes_room(monkeypatch):
    monkeypatch.setattr(workers, "MAX_WAITING_PER_CLIENT", 2)
    monkeypatch.setattr(workers, "MAX_WAITING", 4)
    monkeypatch.setattr(Workers, "start_processes", lambda *_: None)

    async def test(pool):
        async def is_queued(client, kind="choose"):
            tasks.append(asyncio.create_task(pool.run(Owner(kind, client, 0), int)))
            await asyncio.sleep(0)
            return not (tasks[-1].done() and isinstance(tasks[-1].exception(), ApiError))

        tasks = []
        assert [await is_queued("hog") for _ in range(3)] == [True, True, False]
        tasks[0].cancel()
        assert [await is_queued("hog"), await is_queued("hog", "move")] == [True, True]
        assert [await is_queued(client) for client in "aab"] == [True, False, True]

    with_workers(test)


def test_a_job_fails_if_no_process_can_start(monkeypatch):
    def refuse(count):
        raise OSError("no more processes")

    async def test(pool):
        results = await asyncio.gather(
            *(pool.run(Owner("move", "a", 0), int) for _ in range(3)), return_exceptions=True
        )
        assert list(map(str, results)) == ["no more processes"] * 3

    monkeypatch.setattr(workers, "ProcessPool", refuse)
    with_workers(test)


@pytest.mark.slow
def test_a_cancelled_job_holds_its_process_and_a_job_that_kills_its_workers_is_given_up(monkeypatch):
    async def test(pool):
        first = await pool.run(Owner("move", "a", 0), os.getpid)
        sleeper = asyncio.create_task(pool.run(Owner("move", "a", 0), time.sleep, 90))
        await asyncio.sleep(0)
        sleeper.cancel()
        assert await pool.run(Owner("move", "b", 0), os.getpid) != first
        with pytest.raises(WorkerLost):
            await pool.run(Owner("move", "b", 0), os._exit, 1)

    monkeypatch.setattr(workers, "_ATTEMPTS", 1)
    with_workers(test)

"""Group commit: the writes that arrive during one sync share the next."""

import asyncio
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

from catanbot.hosting.server.metrics import Metrics

Rows = list[Any]


class _Write(NamedTuple):
    statement: str
    values: Sequence[object]
    done: asyncio.Future[Rows]


class Writer:
    """The only connection that writes or checkpoints. SQLite before 3.51.3 can lose a commit if another checkpoints.

    Statements run on the event loop, since a thread would wait for the GIL after each. Only a commit that waits
    for the disk runs on a thread.
    """

    def __init__(self, connection: sqlite3.Connection, metrics: Metrics, *, fsync: bool) -> None:
        self._connection, self._metrics, self._fsync = connection, metrics, fsync
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="commit")
        self._waiting: list[_Write] = []
        self._task: asyncio.Task[None] | None = None

    async def write(self, statement: str, *values: object) -> Rows:
        """Returns once it is committed. After `sqlite3.Error` nothing has changed. Cancelling does not stop it."""
        write = _Write(statement, values, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._write_all())
        return await write.done

    async def aclose(self) -> None:
        while self._task and not self._task.done():
            await self._task
        self._thread.shutdown()

    async def _write_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            outcomes: Sequence[Rows | Exception]
            try:
                outcomes = await self._commit(batch)
            except Exception as error:
                with suppress(sqlite3.Error):
                    self._connection.rollback()
                outcomes = [error] * len(batch)
            for write, outcome in zip(batch, outcomes, strict=True):
                if write.done.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    write.done.set_exception(outcome)
                else:
                    self._metrics.writes.inc()
                    write.done.set_result(outcome)

    async def _commit(self, batch: list[_Write]) -> list[Rows | Exception]:
        self._connection.execute("BEGIN IMMEDIATE")
        outcomes = list(map(self._execute, batch))
        with self._metrics.commits.time():
            if self._fsync:
                await asyncio.get_running_loop().run_in_executor(self._thread, self._connection.commit)
            else:
                self._connection.commit()
        return outcomes

    def _execute(self, write: _Write) -> Rows | Exception:
        """A statement fails alone, unless SQLite has rolled back the others with it."""
        try:
            return self._connection.execute(write.statement, write.values).fetchall()
        except (sqlite3.Error, UnicodeError) as error:
            if not self._connection.in_transaction:
                raise
            return error

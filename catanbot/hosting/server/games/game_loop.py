"""Runs one game: asks each hosted player for its move, waits for the open seats, and ends the game."""

import asyncio
import sqlite3
import time

from catanbot.hosting.server.config import Limits
from catanbot.hosting.server.games.pacing import Pacer
from catanbot.hosting.server.games.seat_drivers import SeatDriver, SeatDriverFactory
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.logs import failure, log
from catanbot.hosting.server.metrics import Metrics
from catanbot.players.agents.forfeit import AgentError
from catanbot_runtime.errors import IllegalMove

_WRITE_RETRY_INTERVAL = 1.0


class GameLoop:
    def __init__(self, table: Table, factory: SeatDriverFactory, limits: Limits, metrics: Metrics) -> None:
        self._table, self._factory, self._limits, self._metrics = table, factory, limits, metrics
        self._drivers: dict[int, SeatDriver] = {}
        self._pacers = [Pacer(table.setup.beat) for _ in table.setup.seats]

    async def run(self) -> None:
        """Plays until the game ends. If this is cancelled, the stored game stays live, and a restart resumes it."""
        try:
            while not await self._try_to_finish():
                await asyncio.sleep(_WRITE_RETRY_INTERVAL)
        finally:
            await asyncio.gather(*(driver.close(self._table.game.view(seat)) for seat, driver in self._drivers.items()))

    async def _try_to_finish(self) -> bool:
        """Returns False if a write to the database failed."""
        table = self._table
        try:
            while table.live and self._lifetime_left() > 0:
                seat = table.game.to_act
                if not table.setup.is_open(seat):
                    await self._play_hosted_seat(seat)
                elif not await self._wait_for_open_seat(seat):
                    break
            await table.end()
        except sqlite3.Error as error:
            log.error({"event": "game_not_saved", "game": table.id, **failure(error)})
            return False
        return True

    def _lifetime_left(self) -> float:
        return self._limits.table_seconds - self._table.age

    async def _wait_for_open_seat(self, seat: int) -> bool:
        """Waits for an open seat, or has `house` move once it times out. Returns False if the table is idle."""
        table = self._table
        now, deadline = time.monotonic(), table.deadline()
        idle_left = table.decision_started_at + self._limits.idle_seconds - now
        if deadline is not None and deadline <= now:
            table.away.add(seat)
            await self._play_move(seat, self._factory.house_driver(table, seat))
        elif idle_left > 0:
            seconds = min(idle_left, self._lifetime_left(), idle_left if deadline is None else deadline - now)
            await table.wait_past_ply(table.game.ply, seconds)
        else:
            return False
        return True

    async def _play_hosted_seat(self, seat: int) -> None:
        table = self._table
        try:
            if seat not in self._drivers:
                self._drivers[seat] = self._factory.driver_for(table, seat)
            await self._play_move(seat, self._drivers[seat])
        except AgentError as error:
            await table.forfeit(seat, error)
            self._metrics.forfeits.labels(error.cause).inc()
            if driver := self._drivers.pop(seat, None):
                await driver.close(table.game.view(seat))

    async def _play_move(self, seat: int, driver: SeatDriver) -> None:
        table, asked_at = self._table, time.monotonic()
        view = table.game.view(seat)
        answer = await driver.answer(view)
        if not table.setup.is_open(seat):  # a move after a time-out has been delayed already
            took = time.monotonic() - asked_at
            await asyncio.sleep(self._pacers[seat].seconds_to_show(view, took) - took)
        try:
            await table.play(answer, view.ply)
        except IllegalMove as error:
            raise AgentError("illegal", f"answered illegally: {error}") from None

"""Moves a table along: asks each hosted player in its turn, waits for the open seats, and ends the game."""

import asyncio
import logging
import sqlite3
import time

from catanbot.hosting.server.config import Limits
from catanbot.hosting.server.games.pacing import Pacer
from catanbot.hosting.server.games.seat_drivers import SeatDriver, SeatDriverFactory
from catanbot.hosting.server.games.table import Table
from catanbot.players.agents.forfeit import AgentError
from catanbot_runtime.errors import IllegalMove

_log = logging.getLogger("catanbot.server")

_SECONDS_BETWEEN_WRITE_ATTEMPTS = 1.0


class GameLoop:
    def __init__(self, table: Table, drivers: SeatDriverFactory, limits: Limits) -> None:
        self._table, self._drivers, self._limits = table, drivers, limits
        self._seated: dict[int, SeatDriver] = {}
        self._pacers = [Pacer(table.setup.beat) for _ in table.setup.seats]

    async def run(self) -> None:
        """Until the game has ended. If cancelled, it leaves a game that a later dealer can take up."""
        try:
            while not await self._try_to_finish():
                await asyncio.sleep(_SECONDS_BETWEEN_WRITE_ATTEMPTS)
        finally:
            await asyncio.gather(*(driver.leave(self._table.game.view(seat)) for seat, driver in self._seated.items()))

    async def _try_to_finish(self) -> bool:
        table = self._table
        try:
            while table.live and self._seconds_of_life() > 0:
                seat = table.game.to_act
                if not table.setup.is_open(seat):
                    await self._ask(seat)
                elif not await self._wait_for(seat):
                    break
            table.end()
        except sqlite3.Error as error:
            _log.error("game %s waits, because it cannot be saved: %s", table.id, error)
            return False
        return True

    def _seconds_of_life(self) -> float:
        return self._table.setup.opened_at + self._limits.table_seconds - time.time()

    async def _wait_for(self, seat: int) -> bool:
        """False once the table has waited too long for a move."""
        table = self._table
        now, deadline = time.monotonic(), table.deadline()
        patience = table.decision_started_at + self._limits.idle_seconds - now
        if deadline is not None and deadline <= now:
            table.away.add(seat)
            await self._answer(seat, self._drivers.house(table.setup, seat))
        elif patience > 0:
            seconds = min(patience, self._seconds_of_life(), patience if deadline is None else deadline - now)
            await table.past(table.game.ply, seconds)
        else:
            return False
        return True

    async def _ask(self, seat: int) -> None:
        table = self._table
        try:
            if seat not in self._seated:
                self._seated[seat] = self._drivers.seat(table.setup, seat, forfeited=seat in table.forfeits)
            await self._answer(seat, self._seated[seat])
        except AgentError as fault:
            table.forfeit(seat, fault)
            _log.warning("game %s: seat %d forfeits: it %s", table.id, seat, fault.detail)
            if driver := self._seated.pop(seat, None):
                await driver.leave(table.game.view(seat))

    async def _answer(self, seat: int, driver: SeatDriver) -> None:
        table, asked_at = self._table, time.monotonic()
        view = table.game.view(seat)
        answer = await driver.answer(view)
        if not table.setup.is_open(seat):  # a time-out is a beat in itself
            took = time.monotonic() - asked_at
            await asyncio.sleep(self._pacers[seat].seconds_to_show(view, took) - took)
        if table.game.ply == view.ply:  # or else its holder came back meanwhile
            try:
                table.play(answer)
            except IllegalMove as error:
                raise AgentError("illegal", f"answered illegally: {error}") from None

"""One game at the server. Every change is in the journal before anyone can see it.

Nothing here awaits between checking and changing, so of two intents for one ply exactly one is played.
"""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.schemas import Status
from catanbot.hosting.server.storage.repository import GameRepository, StoredGame
from catanbot.players.agents.forfeit import AgentError, Forfeit
from catanbot.players.protocol import Answer
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.moves import Offer

# Once a seat has timed out, the others wait no longer than this for it, until it is heard from again.
SECONDS_FOR_AN_ABSENTEE = 3.0
MOST_POLLS_FOR_A_SEAT = 8


class Table:
    def __init__(self, stored: StoredGame, game: Game, repository: GameRepository) -> None:
        """`game` stands after the stored moves."""
        self.id, self.setup, self.moves, self.game = stored.id, stored.setup, stored.moves, game
        self.forfeits = {forfeit.seat: forfeit for forfeit in stored.forfeits}
        self.away: set[int] = set()
        self.decision_started_at = time.monotonic()
        self._number, self._repository = stored.number, repository
        self._abandoned = stored.status == "abandoned"
        self._released = False
        self._waiters: dict[asyncio.Future[None], Callable[[], bool]] = {}
        self._polls = [0] * self.game.seats

    @property
    def status(self) -> Status:
        return "finished" if self.game.over else "abandoned" if self._abandoned else "live"

    @property
    def live(self) -> bool:
        return self.status == "live"

    @property
    def to_act(self) -> int | None:
        return self.game.to_act if self.live else None

    @property
    def in_play(self) -> bool:
        """Whether there is anything more to wait for from this process."""
        return self.live and not self._released

    def deadline(self) -> float | None:
        """When the house answers for the open seat that is to act, on the monotonic clock."""
        timeout = self.setup.seat_timeout
        if timeout is None:
            return None
        return self.decision_started_at + (
            min(timeout, SECONDS_FOR_AN_ABSENTEE) if self.to_act in self.away else timeout
        )

    def pending_view(self, seat: int, ply: int | None = None) -> View:
        """The seat's view, if it has a decision to make, and `ply` is that decision's."""
        if not self.live:
            raise ApiError("game_over", "the game has ended")
        if ply is not None and ply != self.game.ply:
            raise ApiError("stale", f"the intent is for ply {ply}, and the game is at ply {self.game.ply}")
        if seat != self.game.to_act:
            raise ApiError("out_of_turn", f"the decision is seat {self.game.to_act}'s, and yours is seat {seat}")
        return self.game.view(seat)

    def submit_move(self, seat: int, answer: Answer, ply: int) -> None:
        """A move by the holder of an open seat's token."""
        self.pending_view(seat, ply)
        try:
            self.play(answer)
        except IllegalMove as error:
            raise ApiError("illegal", str(error)) from None

    def play(self, answer: Answer) -> None:
        """For the seat to act. After `IllegalMove`, or a failure of the journal, the game is as it was."""
        game = self.game
        seat, ply = game.to_act, game.ply
        decision = game.view(seat).decision
        before = game.copy()  # on a full disk, replaying every table at each attempt would stall the server
        game.apply(seat, answer)
        assert decision is not None
        assert answer is not None
        move = answer if isinstance(answer, Offer) else decision.options[answer]
        try:
            self._repository.add_move(self._number, ply, move)
        except sqlite3.Error:
            self.game = before
            raise
        self.moves.append(move)
        self.decision_started_at = time.monotonic()
        self._wake()

    def forfeit(self, seat: int, fault: AgentError) -> None:
        forfeit = Forfeit(seat, self.game.ply, fault.cause, fault.detail)
        self._repository.add_forfeit(self._number, forfeit)
        self.forfeits[seat] = forfeit

    def end(self) -> None:
        """A game that is not over is abandoned."""
        self._repository.end_game(self.id, "finished" if self.game.over else "abandoned")
        self._abandoned = not self.game.over
        self._wake()

    def release(self) -> None:
        """Let go of everyone who is waiting, because the server is stopping."""
        self._released = True
        self._wake()

    def events(self, seat: int | None, since: int) -> list[Event]:
        """Those from ply `since` on that the seat, or a spectator, has been shown."""
        return [event for event in self.game.events(seat, since) if event.ply >= since]

    async def until(self, holds: Callable[[], bool], seconds: float) -> None:
        """Wait that long at most, and no longer than the table is in play. `holds` is asked after each move."""
        if holds() or not self.in_play:
            return
        woken = asyncio.get_running_loop().create_future()
        self._waiters[woken] = holds
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await woken
        finally:
            del self._waiters[woken]

    async def past(self, ply: int, seconds: float) -> None:
        await self.until(lambda: self.game.ply > ply, seconds)

    @contextmanager
    def polled_by(self, seat: int) -> Iterator[None]:
        """Each seat has its own allowance, so that nobody can crowd out another's long poll."""
        if self._polls[seat] >= MOST_POLLS_FOR_A_SEAT:
            raise ApiError("too_many_streams", f"this seat already has {MOST_POLLS_FOR_A_SEAT} requests waiting")
        self._polls[seat] += 1
        try:
            yield
        finally:
            self._polls[seat] -= 1

    def _wake(self) -> None:
        for woken, holds in self._waiters.items():
            if not woken.done() and (not self.in_play or holds()):
                woken.set_result(None)

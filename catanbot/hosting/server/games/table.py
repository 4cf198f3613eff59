"""A table is one hosted game. It writes every change to the repository before any client can see it.

No method awaits between a check and a change, so of two racing moves for one ply exactly one is played.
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
from catanbot_runtime.model.moves import Offer

# A seat that has timed out is away. It gets at most this long for a move, until its token is seen again.
AWAY_TIMEOUT = 3.0
MAX_POLLS_PER_SEAT = 8


class Table:
    def __init__(self, stored: StoredGame, game: Game, repository: GameRepository) -> None:
        """`game` is the game after the stored moves."""
        self.id, self.setup, self.moves, self.game = stored.id, stored.setup, stored.moves, game
        self.forfeits = {forfeit.seat: forfeit for forfeit in stored.forfeits}
        self.away: set[int] = set()
        self.decision_started_at = time.monotonic()
        self._number, self._repository = stored.number, repository
        self._abandoned = stored.status == "abandoned"
        self._released = False
        self._changed = asyncio.Event()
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
        """Whether the game can still advance in this process: it is live, and the server is not stopping."""
        return self.live and not self._released

    def deadline(self) -> float | None:
        """The `time.monotonic()` at which `house` moves for the open seat that is to act, or None for never."""
        timeout = self.setup.seat_timeout
        if timeout is None:
            return None
        if self.to_act in self.away:
            timeout = min(timeout, AWAY_TIMEOUT)
        return self.decision_started_at + timeout

    def pending_view(self, seat: int, ply: int | None = None) -> View:
        """The seat's view. Raises `ApiError` unless the seat is to act, at `ply` if that is given."""
        if not self.live:
            raise ApiError("game_over", "the game has ended")
        if ply is not None and ply != self.game.ply:
            raise ApiError("stale", f"the intent is for ply {ply}, and the game is at ply {self.game.ply}")
        if seat != self.game.to_act:
            raise ApiError("out_of_turn", f"the decision is seat {self.game.to_act}'s, and yours is seat {seat}")
        return self.game.view(seat)

    def submit_move(self, seat: int, answer: Answer, ply: int) -> None:
        """Plays a move that a client sent for an open seat."""
        self.pending_view(seat, ply)
        try:
            self.play(answer)
        except IllegalMove as error:
            raise ApiError("illegal", str(error)) from None

    def play(self, answer: Answer) -> None:
        """Plays and stores a move for the seat to act. After `IllegalMove` or a failed write, nothing has changed."""
        game = self.game
        seat, ply = game.to_act, game.ply
        decision = game.view(seat).decision
        before = game.copy()  # to roll back; replaying each game after each failed write would stall the server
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

    def forfeit(self, seat: int, error: AgentError) -> None:
        forfeit = Forfeit(seat, self.game.ply, error.cause, error.detail)
        self._repository.add_forfeit(self._number, forfeit)
        self.forfeits[seat] = forfeit

    def end(self) -> None:
        """Stores the game as finished, or as abandoned if it is not over."""
        self._repository.end_game(self.id, "finished" if self.game.over else "abandoned")
        self._abandoned = not self.game.over
        self._wake()

    def release(self) -> None:
        """Wakes every long poll and stream, because the server is stopping."""
        self._released = True
        self._wake()

    async def wait_until(self, condition: Callable[[], bool], seconds: float) -> None:
        """Waits until `condition` holds, `seconds` have passed, or the table is no longer in play."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.in_play and not condition():
                    await self._changed.wait()

    async def wait_past_ply(self, ply: int, seconds: float) -> None:
        await self.wait_until(lambda: self.game.ply > ply, seconds)

    @contextmanager
    def long_poll(self, seat: int) -> Iterator[None]:
        """Counts a long poll. Each seat has its own limit, so that one player cannot use up another's."""
        if self._polls[seat] >= MAX_POLLS_PER_SEAT:
            raise ApiError("too_many_streams", f"this seat already has {MAX_POLLS_PER_SEAT} requests waiting")
        self._polls[seat] += 1
        try:
            yield
        finally:
            self._polls[seat] -= 1

    def _wake(self) -> None:
        self._changed.set()  # wakes the tasks that are waiting now
        self._changed.clear()

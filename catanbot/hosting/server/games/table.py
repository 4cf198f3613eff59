"""A table is one hosted game. Every change is on disk before any client can see it.

Changes take turns, and each checks the game once its turn has come. So of two racing moves for one ply exactly one is
played, and of two uses of an invitation one gets a token.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from msgspec.structs import replace

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.logs import log
from catanbot.hosting.server.schemas import Status
from catanbot.hosting.server.setup import Setup
from catanbot.hosting.server.storage.repository import GameRepository, StoredGame
from catanbot.hosting.server.tokens import digest_of, new_token, seat_of
from catanbot.players.agents.forfeit import AgentError, Forfeit
from catanbot.players.protocol import Answer
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Offer

T = TypeVar("T")

# A seat that has timed out is away. It gets at most this long for a move, until its token is seen again.
AWAY_TIMEOUT = 3.0
MAX_POLLS_PER_SEAT = 8
_ATTENTION_SPAN = 120.0  # seconds since a token was last seen; longer than a long poll


class Table:
    def __init__(self, stored: StoredGame, game: Game, repository: GameRepository) -> None:
        """`game` is the game after the stored moves."""
        self.id, self.setup, self.moves, self.game = stored.id, stored.setup, stored.moves, game
        self.forfeits = {forfeit.seat: forfeit for forfeit in stored.forfeits}
        self.away: set[int] = set()
        self.client, self._stored_age = stored.client, stored.seconds_live
        self.start_clocks()
        self._changing = asyncio.Lock()
        self._number, self._repository = stored.number, repository
        self._abandoned = stored.status == "abandoned"
        self._released = self._deleted = False
        self._changed = asyncio.Event()
        self._token_seen_at: float | None = None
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

    @property
    def age(self) -> float:
        """The seconds for which it has been live while a server was running."""
        return self._stored_age + time.monotonic() - self._started_at

    def is_attended(self) -> bool:
        """Whether a player has been at an open seat lately."""
        return self._token_seen_at is not None and time.monotonic() - self._token_seen_at < _ATTENTION_SPAN

    def note_presence(self, seat: int) -> None:
        self.away.discard(seat)
        self._token_seen_at = time.monotonic()

    def start_clocks(self) -> None:
        self._started_at = self.decision_started_at = time.monotonic()

    async def save_clock(self) -> None:
        await self._repository.set_seconds_live(self._number, self.age)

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

    async def join(self, invitation: str) -> tuple[int, str]:
        """Exchanges an invitation for its seat and a new token."""

        async def change() -> tuple[int, str]:
            seat, token = seat_of(invitation, self.setup.invitation_digests), new_token()
            if seat is None:
                raise ApiError("wrong_invitation", "that invitation is not for a seat in this game")
            if self.setup.token_digests[seat]:
                raise ApiError("invitation_used", "that invitation has been used, and works only once")
            if not self.live:
                raise ApiError("game_over", "the game has ended")
            digests = self.setup.token_digests.copy()
            digests[seat] = digest_of(token)
            await self._change_setup(replace(self.setup, token_digests=digests))
            return seat, token

        return await self._in_turn(change)

    async def invite_again(self, seat: int) -> str:
        """A new invitation for an open seat. The seat's token, and any earlier invitation, stop working."""

        async def change() -> str:
            seats, invitation = range(self.game.seats), new_token()
            if seat not in seats or not self.setup.is_open(seat):
                raise ApiError("not_found", "no person has that seat")
            if not self.live:
                raise ApiError("game_over", "the game has ended")
            tokens, invitations = (
                self.setup.token_digests.copy(),
                [*self.setup.invitation_digests] or [None for _ in seats],
            )
            tokens[seat], invitations[seat] = None, digest_of(invitation)
            await self._change_setup(replace(self.setup, token_digests=tokens, invitation_digests=invitations))
            return invitation

        return await self._in_turn(change)

    async def submit_move(self, seat: int, answer: Answer, ply: int) -> Status:
        """Plays a move that a client sent for an open seat, and gives the status just after it."""

        async def change() -> Status:
            self.pending_view(seat, ply)
            try:
                await self._play(answer)
            except IllegalMove as error:
                raise ApiError("illegal", str(error)) from None
            return self.status

        return await self._in_turn(change)

    async def play(self, answer: Answer, ply: int) -> None:
        """Plays a hosted player's move, unless the game has moved on. Raises `IllegalMove`."""

        async def change() -> None:
            if self.live and self.game.ply == ply:
                await self._play(answer)

        await self._in_turn(change)

    async def forfeit(self, seat: int, error: AgentError) -> None:
        forfeit = Forfeit(seat, self.game.ply, error.cause, printable(str(error)))
        await self._repository.add_forfeit(self._number, forfeit)
        self.forfeits[seat] = forfeit
        log.warning({"event": "forfeit", "game": self.id, "seat": seat, "ply": forfeit.ply, "cause": error.cause})

    async def end(self) -> None:
        """Stores the game as finished, or as abandoned if it is not over."""

        async def change() -> None:
            if not self._deleted:
                await self._repository.end_game(self.id, "finished" if self.game.over else "abandoned")
                self._stop()

        await self._in_turn(change)

    async def delete(self) -> None:
        async def change() -> None:
            await self._repository.delete_game(self.id)
            self._deleted = True
            self._stop()

        await self._in_turn(change)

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

    async def _in_turn(self, change: Callable[[], Awaitable[T]]) -> T:
        """It goes on if the caller is cancelled, or else the disk could have a change that the table lacks."""

        async def locked() -> T:
            async with self._changing:
                return await change()

        return await asyncio.shield(locked())

    async def _change_setup(self, setup: Setup) -> None:
        await self._repository.replace_setup(self._number, setup)
        self.setup = setup

    async def _play(self, answer: Answer) -> None:
        """After `IllegalMove` or a failed write, nothing has changed."""
        seat, game = self.game.to_act, self.game.copy()
        decision = game.view(seat).decision
        game.apply(seat, answer)
        assert decision is not None
        assert answer is not None
        move = answer if isinstance(answer, Offer) else decision.options[answer]
        await self._repository.add_move(self._number, self.game.ply, move)
        self.game = game
        self.moves.append(move)
        self.decision_started_at = time.monotonic()
        self._wake()

    def _stop(self) -> None:
        self._abandoned = not self.game.over
        self._wake()
        log.info({"event": "game_ended", "game": self.id, "status": self.status, "plies": self.game.ply})
        for forfeit in self.forfeits.values():  # only now, because a player may have written out its hand
            log.warning({"event": "forfeit_detail", "game": self.id, "seat": forfeit.seat, "detail": forfeit.detail})

    def _wake(self) -> None:
        self._changed.set()  # wakes the tasks that are waiting now
        self._changed.clear()

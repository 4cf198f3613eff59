"""Forfeits: an agent that misbehaves loses its seat to `house`."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Cause = Literal["timeout", "crash", "flood", "illegal", "refused"]  # the last is only for a server's stored bot


class AgentError(Exception):
    """What an agent did wrong. `detail` completes a sentence that starts with its name."""

    def __init__(self, cause: Cause, detail: str, log: str = "") -> None:
        super().__init__(cause, detail, log)
        self.cause, self.detail, self.log = cause, detail, log

    def __str__(self) -> str:
        """For the operator alone, since an agent's log may hold its secrets."""
        return f"{self.detail}, having logged `{self.log}`" if self.log else self.detail


class Forfeit(Struct, frozen=True, gc=False):
    """From `ply` on, `house` played this seat. `detail` may quote the agent, so it is secret until the game ends."""

    seat: int
    ply: int
    cause: Cause
    detail: str


def credited_winner(winner: int | None, forfeits: Iterable[Forfeit]) -> int | None:
    """The winner to count. It is None if that seat had forfeited, because `house` won in the agent's place."""
    return None if any(forfeit.seat == winner for forfeit in forfeits) else winner


def names_with_forfeits(names: Iterable[str], forfeits: Iterable[Forfeit]) -> list[str]:
    """Adds each forfeit to its seat's name, so that a record does not credit an agent with the moves of `house`."""
    notes = {forfeit.seat: f", forfeited at ply {forfeit.ply}: {forfeit.cause}" for forfeit in forfeits}
    return [name + notes.get(seat, "") for seat, name in enumerate(names)]

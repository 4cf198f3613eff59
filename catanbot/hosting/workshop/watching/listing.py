"""The games that the workshop has: its tables, and the records that were opened."""

from typing import Literal

from msgspec import Struct

from catanbot.hosting.server.schemas import MAX_NAME_LENGTH, ListedGame, OpenSeat, Status
from catanbot.hosting.server.setup import name_of


class GameEntry(Struct):
    id: str
    status: Status | Literal["record"]
    at: float  # Unix time
    players: list[str]
    own_seat: int | None = None  # the first person's, which is the owner's


def table_entry(game: ListedGame) -> GameEntry:
    own_seat = next((place for place, seat in enumerate(game.seats) if isinstance(seat, OpenSeat)), None)
    return GameEntry(game.id, game.status, game.opened_at or 0, list(map(name_of, game.seats)), own_seat)


def record_entry(record_id: str, at: float, players: tuple[str, ...]) -> GameEntry:
    return GameEntry(record_id, "record", at, [name[:MAX_NAME_LENGTH] for name in players])

"""A table or a record, as one person views it. This file decides which cards that person may see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from catanbot.hosting.server.api import presenters
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.schemas import MAX_NAME_LENGTH
from catanbot.hosting.workshop.watching.timeline import Timeline
from catanbot_runtime.formats.record import Result, Seating
from catanbot_runtime.game.record import Record
from catanbot_runtime.model.events import Event


@dataclass(frozen=True)
class ViewerSession:
    timeline: Timeline
    players: Sequence[str]  # the names that the table or the record gives
    table: Table | None = None  # None for a record
    viewer: int | None = None  # the seat whose token came with the request
    opened: Record | None = None  # None for a table

    @cached_property
    def names(self) -> list[str]:
        """Display names. Duplicates get a letter each, because a number could be misread as a count of cards."""
        short = [name[:MAX_NAME_LENGTH].strip() or "Player" for name in self.players]
        letters = (chr(ord("A") + short[:seat].count(name)) for seat, name in enumerate(short))
        return [
            f"{name[: MAX_NAME_LENGTH - 2]} {letter}" if short.count(name) > 1 else name
            for name, letter in zip(short, letters, strict=True)
        ]

    @property
    def live(self) -> bool:
        return self.table is not None and self.table.live

    @property
    def people(self) -> int:
        return 0 if self.table is None else sum(map(self.table.setup.is_open, range(len(self.players))))

    @property
    def all_cards_visible(self) -> bool:
        """Whether all hands are shown. While a game with an open seat is live, they are hidden at every ply."""
        return not (self.live and self.people)

    def early_end(self, ply: int) -> Result | None:
        """The result, if a record ends at this ply for a reason outside the rules."""
        result = self.opened.result if self.opened else None
        return result if result and result.reason and ply == self.timeline.head.ply else None

    def record(self) -> Record:
        """Raises `ApiError` for a game that is live."""
        if self.table is not None:
            return presenters.record(self.table)
        assert self.opened is not None
        return self.opened

    def seating(self, seat: int) -> Seating | None:
        """None for a person, and in a record that does not say."""
        if self.table is not None:
            return self.table.setup.seating(seat)
        return self.opened.seating[seat] if self.opened and self.opened.seating else None

    def has_forfeited(self, seat: int, ply: int) -> bool:
        """Whether `house` plays the seat from `ply` on, or from earlier."""
        return self.table is not None and seat in self.table.forfeits and self.table.forfeits[seat].ply <= ply

    def sees_cards_of(self, seat: int) -> bool:
        return self.all_cards_visible or seat == self.viewer

    def events(self, since: int) -> list[Event]:
        if self.all_cards_visible:
            return [entry.event for entry in self.timeline.entries[since:]]
        return [event for event in self.timeline.head.events(self.viewer, since) if event.ply >= since]

    def name_of(self, seat: int) -> str:
        """The seat's name for the middle of a sentence."""
        return "you" if seat == self.viewer else self.names[seat]

    def subject(self, seat: int) -> str:
        return "You" if seat == self.viewer else self.names[seat]

"""A table or a record as one person may look at it. What stays hidden from whom is decided here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.schemas import LONGEST_NAME
from catanbot.hosting.workshop.watching.timeline import Timeline
from catanbot_runtime.model.events import Event


@dataclass(frozen=True)
class ViewerSession:
    timeline: Timeline
    players: Sequence[str]  # as the table or the record has them
    table: Table | None = None  # None for a record
    viewer: int | None = None  # the seat whose token was shown

    @cached_property
    def names(self) -> list[str]:
        """Twins get a letter each, since a number would run into a count of cards."""
        short = [name[:LONGEST_NAME].strip() or "Player" for name in self.players]
        letters = (chr(ord("A") + short[:seat].count(name)) for seat, name in enumerate(short))
        return [
            f"{name[: LONGEST_NAME - 2]} {letter}" if short.count(name) > 1 else name
            for name, letter in zip(short, letters, strict=True)
        ]

    @property
    def live(self) -> bool:
        return self.table is not None and self.table.live

    @property
    def people(self) -> int:
        return 0 if self.table is None else sum(map(self.table.setup.is_open, range(len(self.players))))

    @property
    def cards_up(self) -> bool:
        """Cards stay down, at every ply, for as long as a person could profit by seeing them."""
        return not (self.live and self.people)

    def sees_cards_of(self, seat: int) -> bool:
        return self.cards_up or seat == self.viewer

    def events(self, since: int) -> list[Event]:
        if self.cards_up:
            return [moment.event for moment in self.timeline.moments[since:]]
        return [event for event in self.timeline.head.events(self.viewer, since) if event.ply >= since]

    def name_of(self, seat: int) -> str:
        """For the middle of a sentence."""
        return "you" if seat == self.viewer else self.names[seat]

    def subject(self, seat: int) -> str:
        return "You" if seat == self.viewer else self.names[seat]

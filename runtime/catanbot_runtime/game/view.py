"""A view holds what one seat may know, and no reference to the game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import astuple

from catanbot_runtime.arguments import checked_seed
from catanbot_runtime.formats.codec import Json
from catanbot_runtime.formats.view import read_view, write_view
from catanbot_runtime.model.turn_state import status_text
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.rules.deal import dealt_state
from catanbot_runtime.rules.determinise import dealt_chance, sample_deal
from catanbot_runtime.wording import counted

if TYPE_CHECKING:
    from catanbot_runtime.game.game import Game


class View(ViewData, frozen=True, gc=False):
    """What one seat may know. Views are immutable, and equal when they show the same.

    `ply` counts the decisions made so far. `decision` is what this seat is asked, or None if it is not to act.
    """

    @classmethod
    def from_json(cls, data: Json) -> View:
        """Read a view or a typed position, from JSON text or a dict, and work out the fields that it leaves out.

        Raises `FormatError`, naming the field, if it is malformed, impossible or lacks what cannot be worked out.
        """
        return cls(*astuple(read_view(data)))

    def to_json(self) -> str:
        return write_view(self)

    def to_svg(self, numbers: bool = False) -> str:
        """A picture of the board and the seats. `numbers` labels every hex, corner and edge."""
        # Imported here, because playing a game never needs the XML library.
        from catanbot_runtime.render import draw

        return draw(self, numbers=numbers)

    def _repr_svg_(self) -> str:
        """How a notebook shows a view."""
        return self.to_svg()

    def deal(self, seed: int) -> Game:
        """A game that looks like this from this seat, with the unseen cards dealt fairly and dice of its own."""
        # A game gives views and a view deals games, so one of the two has to import the other late.
        import catanbot_runtime.game.game

        seed = checked_seed(seed)
        start = sample_deal(self, seed)
        return catanbot_runtime.game.game.Game._from_state(
            dealt_state(start, dealt_chance(seed)), start, cached_view=None if self.decision is None else self
        )

    def __repr__(self) -> str:
        status = status_text(self.turn_state)
        if self.decision is not None:
            status = f"{self.decision.kind!r} decision with {counted(len(self.decision.options), 'option')}"
        return f"<View of seat {self.seat} at ply {self.ply}, turn {self.turn}: {status}>"

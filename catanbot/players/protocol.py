"""The one contract that every player keeps."""

from typing import Protocol

from catanbot_runtime.moves import Offer
from catanbot_runtime.view import View


class Player(Protocol):
    def choose(self, view: View) -> int | Offer | None:
        """The index of an option, or an offer of the player's own. None when the decision is another seat's."""

"""The interface that every player implements."""

from typing import Protocol

from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Offer

Answer = int | Offer | None


class Player(Protocol):
    def choose(self, view: View) -> Answer:
        """The index of an option, or an offer of the player's own. None when the decision is another seat's."""


class PlayerError(ValueError):
    """A Python player could not be imported or built, or it failed or answered illegally in a game."""

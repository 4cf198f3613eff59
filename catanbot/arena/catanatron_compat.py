"""Imports Catanatron and its players, and hides the differences between its versions 3.2.1 and 3.3.0."""

from collections.abc import Callable
from enum import StrEnum
from importlib import import_module, metadata
from types import ModuleType
from typing import Any, TypeAlias

# Catanatron's own objects, which have no types.
PeerGame: TypeAlias = Any
PeerState: TypeAlias = Any
PeerMap: TypeAlias = Any
PeerTile: TypeAlias = Any
PeerAction: TypeAlias = Any
PeerPlayer: TypeAlias = Any
Colour: TypeAlias = Any

# Its names for the cards, in our order.
RESOURCES = ("WOOD", "BRICK", "SHEEP", "WHEAT", "ORE")
DEV_CARDS = ("KNIGHT", "VICTORY_POINT", "ROAD_BUILDING", "YEAR_OF_PLENTY", "MONOPOLY")

MOST_SEATS = 4
REPOSITORY = "https://github.com/bcollazo/catanatron"


class Opponent(StrEnum):
    ALPHABETA = "alphabeta"
    VALUE = "value"
    RANDOM = "random"


_CLASSES = {
    Opponent.ALPHABETA: ("catanatron.players.minimax", "AlphaBetaPlayer"),
    Opponent.VALUE: ("catanatron.players.value", "ValueFunctionPlayer"),
    Opponent.RANDOM: ("catanatron.models.player", "RandomPlayer"),
}


class MissingPeer(Exception):
    """Catanatron, or the player asked for, is not installed. The message says what to install."""


def catanatron() -> ModuleType:
    try:
        return import_module("catanatron")
    except ImportError:
        raise MissingPeer(
            "the arena needs Catanatron: pip install -e '.[arena]' in a checkout for 3.2.1 and its random player, "
            f"or install 3.3.0 from {REPOSITORY} for its value and alphabeta players too"
        ) from None


def version() -> str:
    return metadata.version(catanatron().__name__)


def opponent_class(opponent: Opponent) -> Callable[[Colour], PeerPlayer]:
    """The opponent's class. Called with only a colour, it plays with Catanatron's defaults."""
    installed = version()
    module, name = _CLASSES[opponent]
    try:
        found: Callable[[Colour], PeerPlayer] = getattr(import_module(module), name)
    except ImportError:
        raise MissingPeer(f"Catanatron {installed} has no {opponent} player: install 3.3.0 from {REPOSITORY}") from None
    return found


def actions_since(state: PeerState, start: int) -> list[PeerAction]:
    """The actions played from index `start` on. A chance action's value is its outcome."""
    if hasattr(state, "action_records"):
        return [record.action for record in state.action_records[start:]]
    return list(state.actions[start:])


def lets_players_discard(state: PeerState) -> bool:
    """3.2.1 throws cards away at random, without asking."""
    return hasattr(state, "discard_counts")

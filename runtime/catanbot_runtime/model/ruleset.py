"""The rules that a table agrees on before a game, as one value."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from catanbot_runtime.arguments import checked_count
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS

LOWEST_TARGET = 3  # the opening alone gives two points
FRIENDLY_ROBBER_POINTS = 2  # the friendly robber spares a seat with this many public points, or fewer

_LIMITS = {
    "seats": (MIN_SEATS, MAX_SEATS),
    "target": (LOWEST_TARGET,),
    "max_offers": (0,),
    "max_turns": (1,),
    "discard_limit": (1,),
}
_SWITCHES = ("friendly_robber", "balanced_dice")


class Ruleset(Struct, frozen=True, cache_hash=True, gc=False, forbid_unknown_fields=True):
    """Raises `ValueError` for a rule that is out of range. `ruleset_for` makes one from a caller's keywords.

    Stored data holds these fields by name, so a new field needs a default that plays the game as it was without it.
    """

    seats: int = 4
    target: int = 10  # the points that win
    max_offers: int = 2  # in one turn
    max_turns: int = 1000  # after these, the game ends unfinished
    discard_limit: int = 7  # a larger hand discards half on a seven
    friendly_robber: bool = False
    balanced_dice: bool = False
    board: str | None = (
        None  # its canonical line, or None to shuffle one. Always None in a position, which has the board.
    )

    def __post_init__(self) -> None:
        for name, limits in _LIMITS.items():
            force_setattr(self, name, checked_count(name, getattr(self, name), *limits))
        for name in _SWITCHES:
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be True or False, not {getattr(self, name)!r}")


DEFAULT_RULES = Ruleset()

Preset = Literal["standard", "duel"]

PRESETS: Mapping[Preset, Ruleset] = {
    "standard": DEFAULT_RULES,
    "duel": Ruleset(seats=2, target=15, max_offers=0, discard_limit=9, friendly_robber=True, balanced_dice=True),
}

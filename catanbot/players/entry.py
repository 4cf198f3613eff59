"""A registry entry: a player's description, and how to make the player."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from catanbot.players.settings import Setting
from catanbot.players.shipped.claims import Claim, Cost
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS

Tier = Literal["production", "experimental"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A bot has a `text`. Any other player has a `factory`: a `module:Class`, imported only when it is seated."""

    name: str
    label: str
    description: str
    tier: Tier = "experimental"
    seats: tuple[int, ...] = tuple(range(MIN_SEATS, MAX_SEATS + 1))
    levels: tuple[int, ...] = ()
    cost: Cost | None = None
    claims: tuple[Claim, ...] = ()

    text: str | None = field(default=None, repr=False)
    factory: str | None = None
    defaults: Mapping[str, Setting] = field(default_factory=dict)
    # Arguments that whoever names the player can neither see nor set, such as an outside program's command.
    private_arguments: Mapping[str, Setting] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if (self.text is None) == (self.factory is None):
            raise ValueError(f"{self.name} needs either a text or a factory")

    def to_dict(self) -> dict[str, object]:
        """The public fields, as JSON values."""
        return {
            "name": self.name,
            "label": self.label,
            "tier": self.tier,
            "seats": list(self.seats),
            "levels": list(self.levels),
            "description": self.description,
            "settings": dict(self.defaults),
            "cost": msgspec.to_builtins(self.cost),
            "claims": msgspec.to_builtins(list(self.claims)),
        }

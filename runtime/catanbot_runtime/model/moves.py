"""The moves. Each is immutable, prints in plain words, and has its JSON name as `.move`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr

from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.model.cards import Cards, Resource


class Move(Struct, frozen=True, gc=False, tag_field="move", forbid_unknown_fields=True):
    _words: ClassVar[str] = ""  # a template for `str`, where the move's name is not enough

    @property
    def move(self) -> str:
        return str(self.__struct_config__.tag)

    def to_dict(self) -> dict[str, Any]:
        """Its JSON form as plain data, such as `{"move": "road", "edge": 3}`."""
        form: dict[str, Any] = msgspec.to_builtins(self, enc_hook=dict)
        return form

    def to_json(self) -> str:
        return msgspec.json.encode(self, enc_hook=dict).decode()

    def __str__(self) -> str:
        return self._words.format(self) or self.move.replace("_", " ")


class Roll(Move, frozen=True, tag="roll"):
    pass


class City(Move, frozen=True, tag="city"):
    corner: int
    _words = "city on corner {0.corner}"


class Settlement(Move, frozen=True, tag="settlement"):
    corner: int
    _words = "settlement on corner {0.corner}"


class BuyCard(Move, frozen=True, tag="buy_card"):
    _words = "buy a development card"


class Road(Move, frozen=True, tag="road"):
    edge: int
    _words = "road on edge {0.edge}"


class EndTurn(Move, frozen=True, tag="end_turn"):
    pass


class Knight(Move, frozen=True, tag="knight"):
    _words = "play a knight"


class RoadBuilding(Move, frozen=True, tag="road_building"):
    _words = "play road building"


class YearOfPlenty(Move, frozen=True, tag="year_of_plenty"):
    get: Cards
    _words = "play year of plenty for {0.get}"


class Monopoly(Move, frozen=True, tag="monopoly"):
    resource: Resource
    _words = "play monopoly on {0.resource}"


class BankTrade(Move, frozen=True, tag="bank_trade"):
    give: Cards
    get: Cards
    _words = "trade {0.give} for {0.get} with the bank"


class Offer(Move, frozen=True, tag="offer"):
    """An offer to the table, such as `Offer(give={"wool": 2}, get={"ore": 1})`."""

    give: Cards
    get: Cards
    _words = "offer {0.give} for {0.get}"

    if TYPE_CHECKING:

        def __init__(self, give: Mapping[str, int], get: Mapping[str, int]) -> None: ...

    def __post_init__(self) -> None:
        for side in ("give", "get"):
            try:
                force_setattr(self, side, Cards.of(getattr(self, side)))
            except ValueError as error:
                raise IllegalMove(f"an offer's {side}: {error}") from None


class Discard(Move, frozen=True, tag="discard"):
    resource: Resource
    _words = "discard {0.resource}"


class Robber(Move, frozen=True, tag="robber"):
    hex: int
    victim: int | None

    def __str__(self) -> str:
        return f"robber to hex {self.hex}" + ("" if self.victim is None else f", robbing seat {self.victim}")


class Accept(Move, frozen=True, tag="accept"):
    pass


class Decline(Move, frozen=True, tag="decline"):
    pass


class Confirm(Move, frozen=True, tag="confirm"):
    partner: int
    _words = "close the trade with seat {0.partner}"


class Cancel(Move, frozen=True, tag="cancel"):
    _words = "cancel the offer"


Option = (
    Roll
    | City
    | Settlement
    | BuyCard
    | Road
    | EndTurn
    | Knight
    | RoadBuilding
    | YearOfPlenty
    | Monopoly
    | BankTrade
    | Offer
    | Discard
    | Robber
    | Accept
    | Decline
    | Confirm
    | Cancel
)
Options = tuple[Option, ...]
MOVE_NAMES = tuple(str(kind.__struct_config__.tag) for kind in get_args(Option))

"""The schemas of a view's JSON: `ViewForm` as we write it, and `PartialViewForm` as people and hosts may."""

from typing import Annotated, TypeVar

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import astuple

from catanbot_runtime.errors import require
from catanbot_runtime.formats.board import BoardForm, PartialBoardForm
from catanbot_runtime.formats.codec import Dice, Natural, Positive, Schema, Target
from catanbot_runtime.model.board import DICE_TOTALS
from catanbot_runtime.model.cards import FREE_ROADS, MOST_OF_A_KIND
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.moves import Offer, Options
from catanbot_runtime.model.packing import pack
from catanbot_runtime.model.ruleset import Preset
from catanbot_runtime.model.supply import CITIES, ROADS, SETTLEMENTS
from catanbot_runtime.model.turn_state import DICE_DECK, DICE_LEFT_AT_SHUFFLE, DecisionKind, Phase

T = TypeVar("T")

VIEW_FORMAT = 1

_Count = Annotated[int, Meta(ge=0, le=MOST_OF_A_KIND)]  # so that it packs
_Settlements = Annotated[tuple[Natural, ...], Meta(max_length=SETTLEMENTS)]
_Cities = Annotated[tuple[Natural, ...], Meta(max_length=CITIES)]
_Roads = Annotated[tuple[Natural, ...], Meta(max_length=ROADS)]
_Rolls = Annotated[tuple[Natural, ...], Meta(min_length=len(DICE_TOTALS), max_length=len(DICE_TOTALS))]
_Options = Annotated[Options, Meta(min_length=1)]
_TABLE_SIZE = Meta(min_length=MIN_SEATS, max_length=MAX_SEATS)


class CardsForm(Schema, frozen=True):
    lumber: _Count = 0
    brick: _Count = 0
    wool: _Count = 0
    grain: _Count = 0
    ore: _Count = 0


class DevCardsForm(Schema, frozen=True):
    knight: _Count = 0
    victory_point: _Count = 0
    road_building: _Count = 0
    year_of_plenty: _Count = 0
    monopoly: _Count = 0


class _StateOfPlay(Schema, frozen=True, kw_only=True):
    ply: Natural = 0
    phase: Phase | UnsetType = UNSET
    to_act: Natural | UnsetType = UNSET
    winner: Natural | None = None
    new_dev: DevCardsForm = DevCardsForm()
    bought: tuple[Natural, ...] | UnsetType = UNSET
    card_played: bool | UnsetType = UNSET
    free_roads: Annotated[int, Meta(ge=0, le=FREE_ROADS)] = 0
    discards_left: tuple[Natural, ...] | UnsetType = UNSET
    offer: Offer | None = None
    accepted: tuple[Natural, ...] = ()
    offers_made: tuple[Offer, ...] | UnsetType = UNSET
    max_offers: Natural | UnsetType = UNSET
    max_turns: Positive | UnsetType = UNSET
    discard_limit: Positive | UnsetType = UNSET
    friendly_robber: bool | UnsetType = UNSET
    balanced_dice: bool | UnsetType = UNSET
    dice_drawn: Annotated[tuple[Dice, ...], Meta(max_length=DICE_DECK - DICE_LEFT_AT_SHUFFLE - 1)] = ()
    known: tuple[CardsForm, ...] | UnsetType = UNSET


class SeatForm(Schema, frozen=True):
    settlements: _Settlements
    cities: _Cities
    roads: _Roads
    cards: Natural
    dev_cards: Natural
    played: DevCardsForm


class DecisionForm(Schema, frozen=True):
    kind: DecisionKind
    options: _Options


class ViewForm(_StateOfPlay, frozen=True):
    format: int
    seat: Natural
    board: BoardForm
    robber: Natural
    turn: Natural
    current: Natural
    rolled: bool
    dice: Natural
    rolls: _Rolls
    offers: Natural
    target: Target
    bank: CardsForm
    deck: Natural
    longest_road: Natural | None
    largest_army: Natural | None
    seats: Annotated[tuple[SeatForm, ...], _TABLE_SIZE]
    hand: CardsForm
    dev: DevCardsForm
    decision: DecisionForm | None = None


class PartialSeatForm(Schema, frozen=True):
    settlements: _Settlements = ()
    cities: _Cities = ()
    roads: _Roads = ()
    cards: Natural | CardsForm | UnsetType = UNSET
    dev_cards: Natural | UnsetType = UNSET
    played: DevCardsForm = DevCardsForm()


class PartialDecisionForm(Schema, frozen=True):
    kind: DecisionKind | UnsetType = UNSET
    options: _Options | UnsetType = UNSET


class PartialViewForm(_StateOfPlay, frozen=True):
    """The reader works out each field that is `UNSET`, or asks for it."""

    board: PartialBoardForm | str
    seats: Annotated[tuple[PartialSeatForm, ...], _TABLE_SIZE]
    format: Annotated[int, Meta(ge=1, le=VIEW_FORMAT)] = 1
    seat: Natural | UnsetType = UNSET
    robber: Natural | UnsetType = UNSET
    turn: Natural | UnsetType = UNSET
    current: Natural | UnsetType = UNSET
    rolled: bool | UnsetType = UNSET
    dice: Natural | UnsetType = UNSET
    rolls: _Rolls | UnsetType = UNSET
    offers: Natural | UnsetType = UNSET
    rules: Preset = "standard"
    target: Target | UnsetType = UNSET
    bank: CardsForm | UnsetType = UNSET
    deck: Natural | UnsetType = UNSET
    longest_road: Natural | UnsetType | None = UNSET
    largest_army: Natural | UnsetType | None = UNSET
    hand: CardsForm | UnsetType = UNSET
    dev: DevCardsForm = DevCardsForm()
    decision: PartialDecisionForm | UnsetType | None = UNSET


def given(value: T | UnsetType, otherwise: T) -> T:
    return otherwise if value is UNSET else value


def packed(form: CardsForm | DevCardsForm) -> int:
    return pack(astuple(form))


def require_seat(seat: int | UnsetType | None, seats: int, field: str) -> None:
    if isinstance(seat, int):
        require(seat < seats, field, f"there is no seat {seat}: seats run from 0 to {seats - 1}")


def for_each_seat(entries: tuple[T, ...] | UnsetType, otherwise: tuple[T, ...], field: str) -> tuple[T, ...]:
    entries = given(entries, otherwise)
    require(len(entries) == len(otherwise), field, f"it needs an entry for each of the {len(otherwise)} seats")
    return entries

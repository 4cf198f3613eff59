"""The layout of an observation. An annotation gives each array its labels, and each byte its highest value."""

from collections.abc import Iterator
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from catanbot_runtime.model.board import DICE_TOTALS
from catanbot_runtime.model.cards import DEV_CARDS, FREE_ROADS, MOST_OF_A_KIND, RESOURCES
from catanbot_runtime.model.geometry import LARGE, MAX_SEATS
from catanbot_runtime.model.supply import CITIES, ROADS, SETTLEMENTS
from catanbot_runtime.native.memory import Array, Byte, Struct, T
from catanbot_runtime.native.model import ByCorner, ByEdge, ByHex
from catanbot_runtime.native.rules.state import PHASES

CAP = 50  # on the counts that the rules leave open
_MOST_CARDS, _MOST_DEV_CARDS = MOST_OF_A_KIND * len(RESOURCES), 34
_HARBOURS = (*RESOURCES, "generic")

Flag = Annotated[Byte, 1]
Capped = Annotated[Byte, CAP]
ByKind = Annotated[Array[T], len(RESOURCES), RESOURCES]
ByPlace = Annotated[Array[T], MAX_SEATS]  # in turn order, from the observer on
Cards = ByKind[Annotated[Byte, MOST_OF_A_KIND]]
DevCards = Annotated[Array[Annotated[Byte, 20]], len(DEV_CARDS), DEV_CARDS]


class SeatFeatures(Struct):
    present: Flag
    current: Flag
    to_act: Flag
    accepted: Flag
    points: Annotated[Byte, SETTLEMENTS + 2 * CITIES + 4]
    settlements: Annotated[Byte, SETTLEMENTS]
    cities: Annotated[Byte, CITIES]
    roads: Annotated[Byte, ROADS]
    road_length: Annotated[Byte, ROADS]
    longest_road: Flag
    largest_army: Flag
    sites: Annotated[Byte, len(LARGE.corners)]
    nearby_sites: Annotated[Byte, len(LARGE.corners)]
    cards: Annotated[Byte, _MOST_CARDS]
    dev_cards: Annotated[Byte, _MOST_DEV_CARDS]
    new_dev_cards: Annotated[Byte, _MOST_DEV_CARDS]
    discards_left: Annotated[Byte, _MOST_CARDS // 2]
    known: Cards
    played: DevCards
    pips: ByKind[Annotated[Byte, 15 * (SETTLEMENTS + 2 * CITIES)]]
    blocked_pips: ByKind[Annotated[Byte, 30]]
    ratios: ByKind[Annotated[Byte, 4]]


class Observation(Struct):
    phase: Annotated[Array[Flag], len(PHASES), PHASES]
    seat: Annotated[Byte, MAX_SEATS - 1]
    round: Capped
    rolled: Flag
    card_played: Flag
    free_roads: Annotated[Byte, FREE_ROADS]
    offers_left: Capped
    target: Capped
    discard_limit: Capped
    friendly_robber: Flag
    balanced_dice: Flag
    dice_drawn: Annotated[Array[Annotated[Byte, 6]], len(DICE_TOTALS), DICE_TOTALS]
    hand: Cards
    dev: DevCards
    new_dev: DevCards
    bank: Cards
    unknown: Cards
    deck: Annotated[Byte, _MOST_DEV_CARDS]
    offer_give: Cards
    offer_get: Cards
    seats: ByPlace[SeatFeatures]
    tiles: ByKind[ByHex[Flag]]
    numbers: ByHex[Annotated[Byte, 12]]
    pips: ByHex[Annotated[Byte, 5]]
    robber: ByHex[Flag]
    harbours: Annotated[Array[ByCorner[Flag]], len(_HARBOURS), _HARBOURS]
    buildings: ByPlace[ByCorner[Annotated[Byte, 2]]]
    roads: ByPlace[ByEdge[Flag]]


def _bytes_of(annotation: Any, *path: object) -> Iterator[tuple[str, int]]:
    if get_origin(annotation) is not Annotated:
        for name, field in get_type_hints(annotation, include_extras=True).items():
            yield from _bytes_of(field, *path, name)
        return
    base, detail, *notes = get_args(annotation)
    if base is int:
        yield ".".join(map(str, path)), notes[0]
        return
    for label in notes[0] if notes else range(detail):
        yield from _bytes_of(*get_args(base), *path, label)


HIGHEST = dict(_bytes_of(Observation))  # by each feature's name, in order

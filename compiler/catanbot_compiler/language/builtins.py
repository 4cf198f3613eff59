"""The words and limits of the language: board names, fields, lists, primitives, walks and parts."""

from collections.abc import Mapping
from typing import NamedTuple

from catanbot_compiler.language.kinds import Kind

MAX_LENGTH = 8000
MAX_DEPTH = 16
MAX_LETS = 16
MAX_FUNCTIONS = 24
MAX_PARAMETERS = 8

RESOURCES = ("lumber", "brick", "wool", "grain", "ore")
DEV_CARDS = ("knight", "victory_point", "road_building", "year_of_plenty", "monopoly")
PURCHASES = ("road", "settlement", "city", "dev")


class Items(NamedTuple):
    """The kind of a list's items, and its length."""

    kind: Kind
    most: int  # on the large board with six seats
    least: int  # on the usual board with four seats


BOARD_LISTS: Mapping[str, Items] = {
    "seats": Items(Kind.SEAT, 6, 4),
    "rivals": Items(Kind.SEAT, 5, 3),
    "hexes": Items(Kind.HEX, 30, 19),
    "corners": Items(Kind.CORNER, 80, 54),
    "edges": Items(Kind.EDGE, 109, 72),
    "harbours": Items(Kind.HARBOUR, 11, 9),
    "resources": Items(Kind.RESOURCE, 5, 5),
    "numbers": Items(Kind.DICE_TOTAL, 11, 11),
}

FIELD_LISTS: Mapping[Kind, Mapping[str, Items]] = {
    Kind.HEX: {"corners": Items(Kind.CORNER, 6, 6), "edges": Items(Kind.EDGE, 6, 6)},
    Kind.CORNER: {
        "hexes": Items(Kind.HEX, 3, 1),
        "neighbours": Items(Kind.CORNER, 3, 2),
        "edges": Items(Kind.EDGE, 3, 2),
    },
    Kind.EDGE: {"ends": Items(Kind.CORNER, 2, 2), "hexes": Items(Kind.HEX, 2, 1)},
    Kind.HARBOUR: {"corners": Items(Kind.CORNER, 2, 2)},
}

BOARD_NAMES: Mapping[str, Kind] = {
    "me": Kind.SEAT,
    "nobody": Kind.SEAT,
    "game": Kind.GAME,
    **dict.fromkeys(RESOURCES, Kind.RESOURCE),
    **dict.fromkeys(BOARD_LISTS, Kind.LIST),
}


def _numbers(*names: str) -> dict[str, Kind]:
    return dict.fromkeys(names, Kind.NUMBER)


def _lists(owner: Kind) -> dict[str, Kind]:
    return dict.fromkeys(FIELD_LISTS[owner], Kind.LIST)


FIELDS: Mapping[Kind, Mapping[str, Kind]] = {
    Kind.SEAT: {
        "points": Kind.NUMBER,
        "hand": Kind.CARDS,
        "known": Kind.CARDS,
        "likely": Kind.LIKELY,
        "income": Kind.CARDS,
        "dev": Kind.DEV_CARDS,
        "new_dev": Kind.NUMBER,
        "played": Kind.DEV_CARDS,
        "ratio": Kind.RATIOS,
        **_numbers("knights", "road_length", "longest_road", "largest_army"),
        **_numbers("settlements_left", "cities_left", "roads_left", "settlements", "cities", "roads", "leads", "order"),
    },
    Kind.HEX: {"resource": Kind.RESOURCE, **_numbers("desert", "number", "pips", "robber"), **_lists(Kind.HEX)},
    Kind.CORNER: {
        **_numbers("building", "settlement", "city", "harbour", "buildable", "open", "coast"),
        "owner": Kind.SEAT,
        "ratio": Kind.RATIOS,
        **_lists(Kind.CORNER),
    },
    Kind.EDGE: {**_numbers("road", "buildable"), "owner": Kind.SEAT, **_lists(Kind.EDGE)},
    Kind.HARBOUR: {"resource": Kind.RESOURCE, **_numbers("generic", "ratio"), **_lists(Kind.HARBOUR)},
    Kind.DICE_TOTAL: _numbers("value", "pips", "rolled"),
    Kind.GAME: {
        **_numbers("turn", "rolled", "dice", "deck", "offers", "target", "setup", "card_played", "discard_limit"),
        "bank": Kind.CARDS,
        "robber": Kind.HEX,
        "current": Kind.SEAT,
    },
    Kind.CARDS: _numbers(*RESOURCES, "total"),
    Kind.LIKELY: _numbers(*RESOURCES, "total"),
    Kind.DEV_CARDS: _numbers(*DEV_CARDS, "total"),
    Kind.RATIOS: _numbers(*RESOURCES),
    Kind.PAYS: _numbers(*PURCHASES),
}

PARAMETER_KINDS: Mapping[str, Kind] = {
    kind.value: kind for kind in (Kind.NUMBER, Kind.RESOURCE, Kind.SEAT, Kind.HEX, Kind.CORNER, Kind.EDGE, Kind.HARBOUR)
}
COMPARABLE = frozenset({*PARAMETER_KINDS.values(), Kind.DICE_TOTAL})
INDEXABLE = frozenset({Kind.CARDS, Kind.LIKELY, Kind.RATIOS})


class Signature(NamedTuple):
    """A primitive's parameters, named as error messages show them. With `or_more`, it takes any number more."""

    parameters: tuple[str, ...]
    or_more: bool = False
    kinds: tuple[Kind, ...] = ()  # of the parameters, unless they are numbers

    def accepts(self, count: int) -> bool:
        return count >= len(self.parameters) if self.or_more else count == len(self.parameters)


PRIMITIVES: Mapping[str, Signature] = {
    "if": Signature(("test", "when_true", "when_false")),
    **dict.fromkeys(("and", "or", "min", "max"), Signature(("a", "b"), or_more=True)),
    **dict.fromkeys(("not", "abs", "floor", "ceil", "round", "sqrt"), Signature(("x",))),
    "clamp": Signature(("x", "low", "high")),
    "roads_to": Signature(("seat", "corner"), kinds=(Kind.SEAT, Kind.CORNER)),
}
WALKS = ("sum", "count", "min", "max", "avg", "any", "all")

KEYWORDS = ("let", "fn", "in", "where")
RESERVED = frozenset({*KEYWORDS, "default", "if", "and", "or", "not", "min", "max", "sum", "count", *BOARD_NAMES})

SCORE = "score"
_TRADE = {"default": Kind.NUMBER, "give": Kind.CARDS, "get": Kind.CARDS, "pays": Kind.PAYS, "gain": Kind.NUMBER}
PARTS: Mapping[str, Mapping[str, Kind]] = {
    SCORE: {},
    "offer": _TRADE,
    "answer": {**_TRADE, "partner": Kind.SEAT},
    "confirm": {**_TRADE, "partner": Kind.SEAT},
    "robber": {"default": Kind.NUMBER, "hex": Kind.HEX, "victim": Kind.SEAT},
    "discard": {"default": Kind.NUMBER, "card": Kind.RESOURCE},
}
PART_VALUES: Mapping[str, Kind] = {name: kind for values in PARTS.values() for name, kind in values.items()}

BUILT_IN_VALUES = (
    "victory_points",
    "cards_per_roll",
    "resource_types",
    "longest_road_chain",
    "knights_played",
    "holds_longest_road",
    "holds_largest_army",
    "settleable_corners",
    "harbour_advantage",
    "cards_in_hand",
    "cards_over_seven",
    "settlements_left",
    "cities_left",
    "roads_left",
    "most_pips_settleable_corner",
    "most_pips_one_road_away",
    "hand_build_progress",
    "development_cards",
)

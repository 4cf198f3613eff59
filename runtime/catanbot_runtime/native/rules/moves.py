"""A move is one int: its kind in the low byte, and then a byte for each operand."""

from typing import get_args

from catanbot_runtime.model.moves import Option
from catanbot_runtime.native.rules.cards import unit

KINDS = get_args(Option)  # the Python engine's classes, in the order of the constants below
(
    ROLL,
    CITY,  # corner
    SETTLEMENT,  # corner
    BUY_CARD,
    ROAD,  # edge
    END_TURN,
    KNIGHT,
    ROAD_BUILDING,
    YEAR_OF_PLENTY,  # two resources to take; the second may be `NO_RESOURCE`
    MONOPOLY,  # resource
    BANK_TRADE,  # the resource to give, how many, the resource to get
    OFFER,  # two resources to give, the resource to get; the second may be `NO_RESOURCE`
    DISCARD,  # resource
    ROBBER,  # hex, victim or `NOBODY`
    ACCEPT,
    DECLINE,
    CONFIRM,  # partner
    CANCEL,
) = range(len(KINDS))


def make(kind: int, first: int = 0, second: int = 0, third: int = 0) -> int:
    return kind | first << 8 | second << 16 | third << 24


def kind_of(move: int) -> int:
    return move & 0xFF


def first(move: int) -> int:
    return move >> 8 & 0xFF


def second(move: int) -> int:
    return move >> 16 & 0xFF


def third(move: int) -> int:
    return move >> 24


def given(move: int) -> int:
    """The packed cards that a trade or an offer gives."""
    return second(move) * unit(first(move)) if kind_of(move) == BANK_TRADE else unit(first(move)) + unit(second(move))


def taken(move: int) -> int:
    """The packed cards that a trade, an offer or a year of plenty gets."""
    return unit(first(move)) + unit(second(move)) if kind_of(move) == YEAR_OF_PLENTY else unit(third(move))

"""The kinds of value in the language."""

from enum import Enum


class Kind(Enum):
    NUMBER = "number"
    RESOURCE = "resource"
    SEAT = "seat"
    HEX = "hex"
    CORNER = "corner"
    EDGE = "edge"
    HARBOUR = "harbour"
    DICE_TOTAL = "dice total"
    CARDS = "count of cards by resource"
    DEV_CARDS = "count of development cards"
    RATIOS = "rate by resource"
    PAYS = "set of purchases"
    GAME = "game"
    LIST = "list"
    # Given to an expression that is already refused, so that it causes no further error.
    ERROR = "faulty"

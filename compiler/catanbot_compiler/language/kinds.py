"""The kinds, or types, of value in the language."""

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
    LIKELY = "forecast of cards by resource"
    DEV_CARDS = "count of development cards"
    RATIOS = "rate by resource"
    PAYS = "set of purchases"
    GAME = "game"
    LIST = "list"
    # The kind of an expression that has an error. It is accepted everywhere, so that errors do not cascade.
    ERROR = "error"

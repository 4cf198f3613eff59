"""The interface between the runtime and compiled bots. The compiler imports nothing else of the runtime.

Compiled code reads the fields of a `Position` directly. It has the constants below built in, and calls the functions.
"""

from catanbot_runtime.model.board import DICE_TOTALS, PIPS, incomes
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.model.cards import DEV_CARDS, NO_RESOURCE, RESOURCES
from catanbot_runtime.model.geometry import MAX_SEATS, indices
from catanbot_runtime.model.packing import SHIFTS, TOTAL
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.roads import NO_ROUTE, road_distances
from catanbot_runtime.model.supply import CITIES, ROADS, SETTLEMENTS

__all__ = [
    "CITIES",
    "DEV_CARDS",
    "DICE_TOTALS",
    "LARGEST_VALUE",
    "MAX_DEPTH",
    "MAX_SEATS",
    "MOST_SLOTS",
    "NOBODY",
    "NO_RESOURCE",
    "NO_ROUTE",
    "PIPS",
    "PURCHASES",
    "READING_STEPS",
    "RESOURCES",
    "ROADS",
    "SETTLEMENTS",
    "SHIFTS",
    "STEP_LIMIT",
    "TOTAL",
    "Position",
    "incomes",
    "indices",
    "road_distances",
]

LARGEST_VALUE = 1e100  # a score or a part is clamped to this, on either side of zero
PURCHASES = ("road", "settlement", "city", "dev")  # the bits of a trade's `pays`, lowest first

# The compiler checks a bot's settings note and its cost against the search's limits.
MAX_DEPTH = 4
STEP_LIMIT = 3_500_000  # for one decision
READING_STEPS = 250  # for one seat in one position, beside the formula's own
MOST_SLOTS = 1000  # the numbers of a bot that can be given after it is compiled

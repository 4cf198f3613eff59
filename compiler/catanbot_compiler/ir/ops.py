"""The opcodes and their signatures. None can fail or has an effect, so a pass may evaluate one speculatively."""

from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.nodes import Node, Opcode
from catanbot_compiler.ir.types import BOOL, CARDS, INT, NUMBER, SEAT, T, Type, list_of, set_of, table_of
from catanbot_runtime.abi import DICE_TOTALS, RESOURCES

_SET = set_of(T)
_BY_SEAT = table_of(SEAT, T)
_DISTANCES = table_of(SEAT, table_of(t.CORNER, INT))

# Numbers. The language defines the rounding functions and `sqrt` for every double.
LESS = Opcode("less", (NUMBER, NUMBER), BOOL)
AT_MOST = Opcode("at_most", (NUMBER, NUMBER), BOOL)
GREATER = Opcode("greater", (NUMBER, NUMBER), BOOL)
AT_LEAST = Opcode("at_least", (NUMBER, NUMBER), BOOL)
EQUAL = Opcode("equal", (T, T), BOOL)
UNEQUAL = Opcode("unequal", (T, T), BOOL)
NOT = Opcode("not", (NUMBER,), BOOL)
NONZERO = Opcode("nonzero", (NUMBER,), BOOL)
NEGATE, ABS, SQRT = (Opcode(name, (NUMBER,), NUMBER) for name in ("negate", "abs", "sqrt"))
FLOOR, CEIL, ROUND = (Opcode(name, (NUMBER,), NUMBER) for name in ("floor", "ceil", "round"))
REMAINING = Opcode("remaining", (INT, INT), INT)  # the first less the second, which is never the greater

# Sets and lists.
CONTAINS = Opcode("contains", (_SET, T), BOOL)
AND = Opcode("and", (_SET, _SET), _SET)
XOR = Opcode("xor", (_SET, _SET), _SET)
COMPLEMENT = Opcode("complement", (_SET,), _SET)  # also sets the bits beyond the board, so it is never counted
SINGLETON = Opcode("singleton", (T,), _SET)
NONEMPTY = Opcode("nonempty", (_SET,), BOOL)
SIZE = Opcode("size", (_SET,), INT)
MEMBERS = Opcode("members", (_SET,), list_of(T))  # in ascending order
LENGTH = Opcode("length", (list_of(T),), INT)

# Packed cards.
SHIFT = Opcode("shift", (t.RESOURCE,), t.SHIFT)
COUNT = Opcode("count", (CARDS, t.SHIFT), INT)
TOTAL = Opcode("total", (CARDS,), INT)

# Seats. An opcode that reads a seat's entry gives 0 for `NOBODY`, unless its comment says otherwise.
SEAT_COUNT = Opcode("seat_count", (_BY_SEAT,), t.SEAT_COUNT)
SEATS = Opcode("seats", (t.SEAT_COUNT,), list_of(SEAT))
RIVALS = Opcode("rivals", (t.SEAT_COUNT, SEAT), list_of(SEAT))  # the seat is always `me`
OF_ME = Opcode("of_me", (_BY_SEAT, SEAT), T)  # unchecked, because the seat is always `me`
OF_SEAT = Opcode("of_seat", (_BY_SEAT, SEAT), T)
PLACES_OF_SEAT = Opcode("places_of_seat", (_BY_SEAT, T, SEAT), T)  # gives the second operand for `NOBODY`
IF_SOMEBODY = Opcode("if_somebody", (SEAT, INT), INT)
# (decider, its own cards, what it sees of each rival's, seat): the cards of `seat` as the decider sees them.
SEEN_CARDS = Opcode("seen_cards", (SEAT, CARDS, table_of(SEAT, CARDS), SEAT), CARDS)
SEEN_TOTAL = Opcode("seen_total", (SEAT, INT, table_of(SEAT, CARDS), SEAT), INT)  # of a table of bare totals
LEADS = Opcode("leads", (table_of(SEAT, INT), SEAT), BOOL)
HOLDS = Opcode("holds", (t.HOLDER, SEAT), BOOL)
ORDER = Opcode("order", (SEAT,), INT)  # the seat plus one

# Pieces, harbours and dice.
OWNER = Opcode("owner", (table_of(T, SEAT), T), SEAT)
BUILDING = Opcode("building", (set_of(t.CORNER), set_of(t.CORNER), t.CORNER), INT)  # how many of the sets hold it
HARBOUR_RATIO = Opcode("harbour_ratio", (t.RESOURCE,), NUMBER)
PIPS = Opcode("pips", (t.DICE_TOTAL,), INT)
ROADS_TO = Opcode("roads_to", (_DISTANCES, SEAT, t.CORNER), INT)  # gives `NO_ROUTE` for `NOBODY`
TIMES_ROLLED = Opcode("times_rolled", (table_of(t.DICE_TOTAL, INT), t.DICE_TOTAL), INT)
ALL_RESOURCES = Opcode("all_resources", (), list_of(t.RESOURCE), length=len(RESOURCES))
ALL_DICE_TOTALS = Opcode("all_dice_totals", (), list_of(t.DICE_TOTAL), length=len(DICE_TOTALS))

# Tables that the functions of these names in the runtime's `abi` work out. They are dear, so they only define inputs.
_CORNERS_BY_SEAT = table_of(SEAT, set_of(t.CORNER))
INCOMES = Opcode("incomes", (t.BOARD, _CORNERS_BY_SEAT, _CORNERS_BY_SEAT), table_of(SEAT, CARDS))
ROAD_DISTANCES = Opcode("road_distances", (t.LAYOUT, _CORNERS_BY_SEAT, _CORNERS_BY_SEAT, set_of(t.EDGE)), _DISTANCES)


def _places(field: str, operands: tuple[Type, ...], item: Type, length: int | None = None) -> Opcode:
    """A list that the runtime also keeps as a set. The places next to another are few, except around a hex."""
    mask = Opcode(f"{field}_mask", operands, set_of(item))
    return Opcode(field, operands, list_of(item), mask, length, short=len(operands) == 2 and length != 6)


# The fixed tables. Each opcode reads the field of its own name from a `LAYOUT` or `BOARD`, at the index if it has one.
HEXES = _places("hexes", (t.LAYOUT,), t.HEX)
CORNERS = _places("corners", (t.LAYOUT,), t.CORNER)
EDGES = _places("edges", (t.LAYOUT,), t.EDGE)
HEX_CORNERS = _places("hex_corners", (t.LAYOUT, t.HEX), t.CORNER, 6)
HEX_EDGES = _places("hex_edges", (t.LAYOUT, t.HEX), t.EDGE, 6)
CORNER_HEXES = _places("corner_hexes", (t.LAYOUT, t.CORNER), t.HEX)
CORNER_NEIGHBOURS = _places("corner_neighbours", (t.LAYOUT, t.CORNER), t.CORNER)
CORNER_EDGES = _places("corner_edges", (t.LAYOUT, t.CORNER), t.EDGE)
EDGE_ENDS = _places("edge_ends", (t.LAYOUT, t.EDGE), t.CORNER, 2)
EDGE_HEXES = _places("edge_hexes", (t.LAYOUT, t.EDGE), t.HEX)
COAST = Opcode("coast_mask", (t.LAYOUT,), set_of(t.CORNER))
HARBOURS = Opcode("harbours", (t.BOARD,), list_of(t.HARBOUR))
HARBOUR_CORNERS = _places("harbour_corners", (t.BOARD, t.HARBOUR), t.CORNER, 2)
HARBOUR_RESOURCE = Opcode("harbour_resources", (t.BOARD, t.HARBOUR), t.RESOURCE)
HARBOURED = Opcode("harboured_mask", (t.BOARD,), set_of(t.CORNER))
CORNER_RATIOS = Opcode("corner_ratios", (t.BOARD, t.CORNER), CARDS)
HEX_RESOURCE = Opcode("hex_resources", (t.BOARD, t.HEX), t.RESOURCE)
HEX_NUMBER = Opcode("hex_numbers", (t.BOARD, t.HEX), INT)
HEX_PIPS = Opcode("hex_pips", (t.BOARD, t.HEX), NUMBER)
HEXES_OF_RESOURCE = Opcode("resource_hexes_mask", (t.BOARD, t.RESOURCE), set_of(t.HEX))


def to_bool(node: Node) -> Node:
    return node if node.type is BOOL else NONZERO(node)

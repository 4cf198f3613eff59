"""What each board name and field means, in terms of a position's inputs."""

from collections.abc import Callable, Mapping

from catanbot_compiler.ir import inputs
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir.inputs import BOARD, LAYOUT, ME, Input, mine
from catanbot_compiler.ir.nodes import Const, Node, Shape
from catanbot_compiler.ir.ops import Listing, Operator
from catanbot_compiler.language.kinds import Kind
from catanbot_runtime.abi import (
    CITIES,
    DEV_CARDS,
    DICE_TOTALS,
    NO_RESOURCE,
    NOBODY,
    PURCHASES,
    RESOURCES,
    ROADS,
    SETTLEMENTS,
    SHIFTS,
)

Reader = Callable[[Node], Node]


def _all_places(name: str) -> Node:
    return Listing(f"{{0}}.{name}", mask=Operator(f"{{0}}.{name}_mask"))(LAYOUT)


def _related(name: str, *, length: int | None = None, home: Input = LAYOUT) -> Reader:
    mask = Operator(f"{{0}}.{name}_mask[{{1}}]")
    listing = Listing(f"{{0}}.{name}[{{1}}]", mask=mask, length=length, short=length != 6)
    return lambda subject: listing(home, subject)


def _table(name: str, shape: Shape = Shape.ANY) -> Reader:
    entry = Operator(f"{{0}}.{name}[{{1}}]", shape)
    return lambda subject: entry(BOARD, subject)


def _member_of(places: Node) -> Reader:
    return lambda subject: op.BIT(places, subject)


def _of_seat(by_seat: Input) -> Reader:
    return lambda seat: mine(by_seat) if seat is ME else op.OF_SEAT(by_seat, seat)


def _seen_of_seat(own: Input, counts: Input) -> Reader:
    return lambda seat: mine(counts) if seat is ME else op.SEEN_OF_SEAT(inputs.DECIDER, own, counts, seat)


def _if_somebody(read: Reader) -> Reader:
    return lambda seat: read(seat) if seat is ME else op.IF_SOMEBODY(seat, read(seat))


def _left(supply: int, built: Reader) -> Reader:
    return _if_somebody(lambda seat: op.MINUS(Const(supply), built(seat)))


def _count_at(index: int) -> Reader:
    return lambda cards: op.COUNT(cards, Const(SHIFTS[index]))


def _counts(names: tuple[str, ...]) -> dict[str, Reader]:
    return {name: _count_at(index) for index, name in enumerate(names)}


def _purchase(index: int) -> Reader:
    return lambda pays: op.BIT(pays, Const(index))


def _always(node: Node) -> Reader:
    return lambda _: node


def _settlements(seat: Node) -> Node:
    return op.SIZE(op.XOR(_of_seat(inputs.BUILDINGS)(seat), _of_seat(inputs.CITIES)(seat)))


def _cities(seat: Node) -> Node:
    return op.SIZE(_of_seat(inputs.CITIES)(seat))


def _roads(seat: Node) -> Node:
    return op.SIZE(_of_seat(inputs.ROADS)(seat))


_harbour_resource = _table("harbour_resources")
_HARBOUR_RATIO = Operator(f"3.0 if {{0}} == {NO_RESOURCE} else 2.0", Shape.FLOAT)
_TIMES_ROLLED = Operator(f"{{0}}[{{1}} - {DICE_TOTALS[0]}]")

BOARD_NAMES: Mapping[str, Node] = {
    "me": ME,
    "nobody": Const(NOBODY),
    "game": Const(0),  # there is only one, so its value is never looked at
    **{name: Const(index) for index, name in enumerate(RESOURCES)},
    "seats": Listing("SEATS[{0}]")(inputs.SEAT_COUNT),
    "rivals": Listing("RIVALS[{0}][{1}]")(inputs.SEAT_COUNT, ME),
    "hexes": _all_places("hexes"),
    "corners": _all_places("corners"),
    "edges": _all_places("edges"),
    "harbours": Listing("{0}.harbours")(BOARD),
    "resources": op.RESOURCE_LIST(),
    "numbers": Listing("DICE_TOTALS", length=len(DICE_TOTALS))(),
}

FIELDS: Mapping[Kind, Mapping[str, Reader]] = {
    Kind.SEAT: {
        "points": _of_seat(inputs.POINTS),
        "hand": _seen_of_seat(inputs.DECIDER_HAND, inputs.RIVAL_CARDS),
        "dev": _seen_of_seat(inputs.DECIDER_DEV, inputs.RIVAL_DEV_CARDS),
        "played": _of_seat(inputs.PLAYED),
        "knights": lambda seat: _count_at(DEV_CARDS.index("knight"))(_of_seat(inputs.PLAYED)(seat)),
        "road_length": _of_seat(inputs.ROAD_LENGTHS),
        "longest_road": lambda seat: op.EQUAL(inputs.LONGEST_ROAD, seat),
        "largest_army": lambda seat: op.EQUAL(inputs.LARGEST_ARMY, seat),
        "ratio": _of_seat(inputs.RATIOS),
        "settlements": _settlements,
        "cities": _cities,
        "roads": _roads,
        "settlements_left": _left(SETTLEMENTS, _settlements),
        "cities_left": _left(CITIES, _cities),
        "roads_left": _left(ROADS, _roads),
        "leads": lambda seat: op.LEADS(inputs.POINTS, seat),
        "order": _if_somebody(op.ORDER),
    },
    Kind.HEX: {
        "resource": lambda hex_: op.HEX_RESOURCE(BOARD, hex_),
        "desert": _member_of(op.HEXES_OF_RESOURCE(BOARD, Const(NO_RESOURCE))),
        "number": _table("hex_numbers"),
        "pips": _table("hex_pips", Shape.FLOAT),
        "robber": lambda hex_: op.EQUAL(hex_, inputs.ROBBER),
        "corners": _related("hex_corners", length=6),
        "edges": _related("hex_edges", length=6),
    },
    Kind.CORNER: {
        "hexes": _related("corner_hexes"),
        "neighbours": _related("corner_neighbours"),
        "edges": _related("corner_edges"),
        "building": lambda corner: op.BUILDING(inputs.OCCUPIED, inputs.ALL_CITIES, corner),
        "settlement": _member_of(op.XOR(inputs.OCCUPIED, inputs.ALL_CITIES)),
        "city": _member_of(inputs.ALL_CITIES),
        "owner": lambda corner: op.OWNER(inputs.CORNER_OWNERS, corner),
        "harbour": _member_of(Operator("{0}.harboured_mask")(BOARD)),
        "ratio": _table("corner_ratios"),
        "buildable": _member_of(inputs.BUILDABLE_CORNERS),
        "open": _member_of(inputs.OPEN_CORNERS),
        "coast": _member_of(Operator("{0}.coast_mask")(LAYOUT)),
    },
    Kind.EDGE: {
        "ends": lambda edge: op.EDGE_ENDS(LAYOUT, edge),
        "hexes": _related("edge_hexes"),
        "road": lambda edge: op.NOT(op.BIT(inputs.EMPTY_EDGES, edge)),
        "owner": lambda edge: op.OWNER(inputs.EDGE_OWNERS, edge),
        "buildable": _member_of(inputs.BUILDABLE_EDGES),
    },
    Kind.HARBOUR: {
        "corners": _related("harbour_corners", length=2, home=BOARD),
        "generic": lambda harbour: op.EQUAL(_harbour_resource(harbour), Const(NO_RESOURCE)),
        "resource": _harbour_resource,
        "ratio": lambda harbour: _HARBOUR_RATIO(_harbour_resource(harbour)),
    },
    Kind.DICE_TOTAL: {
        "value": lambda total: total,
        "pips": Operator("PIPS[{0}]"),
        "rolled": lambda total: _TIMES_ROLLED(inputs.ROLLS, total),
    },
    Kind.GAME: {
        "turn": _always(inputs.TURN),
        "rolled": _always(inputs.ROLLED),
        "dice": _always(inputs.DICE),
        "bank": _always(inputs.BANK),
        "deck": _always(inputs.DECK),
        "robber": _always(inputs.ROBBER),
        "current": _always(inputs.CURRENT),
        "offers": _always(inputs.OFFERS),
        "target": _always(inputs.TARGET),
        "setup": _always(op.NOT(inputs.TURN)),
    },
    Kind.CARDS: {**_counts(RESOURCES), "total": op.TOTAL_OF},
    Kind.DEV_CARDS: {**_counts(DEV_CARDS), "total": op.TOTAL_OF},
    Kind.RATIOS: _counts(RESOURCES),
    Kind.PAYS: {name: _purchase(index) for index, name in enumerate(PURCHASES)},
}

"""Lowers each board name and field to opcodes and inputs."""

from collections.abc import Callable, Mapping
from functools import partial

from catanbot_compiler.ir import inputs
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.inputs import BOARD, LAYOUT, ME, Input, mine
from catanbot_compiler.ir.nodes import Chain, Const, Node, Operator
from catanbot_compiler.language.kinds import Kind
from catanbot_runtime import abi

Reader = Callable[[Node], Node]  # builds the IR of a field from the IR of its subject

_NO_RESOURCE = Const(abi.NO_RESOURCE, t.RESOURCE)


def _of_seat(by_seat: Input) -> Reader:
    return lambda seat: mine(by_seat) if seat is ME else op.OF_SEAT(by_seat, seat)


def _seen_of_seat(own: Input, counts: Input) -> Reader:
    return lambda seat: mine(counts) if seat is ME else op.SEEN_CARDS(inputs.DECIDER, own, counts, seat)


def _if_somebody(read: Reader) -> Reader:
    return lambda seat: read(seat) if seat is ME else op.IF_SOMEBODY(seat, read(seat))


def _left(supply: int, built: Reader) -> Reader:
    return _if_somebody(lambda seat: op.REMAINING(Const(supply, t.INT), built(seat)))


_hand = _seen_of_seat(inputs.DECIDER_HAND, inputs.RIVAL_CARDS)
_known = _seen_of_seat(inputs.DECIDER_HAND, inputs.KNOWN)


def likely_count(seat: Node, shift: Node) -> Node:
    """The seat's known cards of a resource, and its share of the pool's, rounded as `Ledger.likely` rounds them."""
    factors = op.COUNT(inputs.POOL, shift), _of_seat(inputs.SHARES)(seat), op.TOTAL(inputs.POOL)
    pooled = Chain(factors, (Operator.MULTIPLY, Operator.DIVIDE))
    return Chain((op.COUNT(_known(seat), shift), pooled), (Operator.ADD,))


def _count_at(index: int, count: Callable[[Node, Node], Node] = op.COUNT) -> Reader:
    return lambda cards: count(cards, Const(abi.SHIFTS[index], t.SHIFT))


def _counts(names: tuple[str, ...], count: Callable[[Node, Node], Node] = op.COUNT) -> dict[str, Reader]:
    return {name: _count_at(index, count) for index, name in enumerate(names)}


def _purchase(index: int) -> Reader:
    return lambda pays: op.CONTAINS(pays, Const(index, t.PURCHASE))


def _always(node: Node) -> Reader:
    return lambda _: node


def _settlements(seat: Node) -> Node:
    return op.SIZE(op.XOR(_of_seat(inputs.BUILDINGS)(seat), _of_seat(inputs.CITIES)(seat)))


def _cities(seat: Node) -> Node:
    return op.SIZE(_of_seat(inputs.CITIES)(seat))


def _roads(seat: Node) -> Node:
    return op.SIZE(_of_seat(inputs.ROADS)(seat))


BOARD_NAMES: Mapping[str, Node] = {
    "me": ME,
    "nobody": Const(abi.NOBODY, t.SEAT),
    "game": Const(0, t.GAME),
    **{name: Const(index, t.RESOURCE) for index, name in enumerate(abi.RESOURCES)},
    "seats": op.SEATS(inputs.SEAT_COUNT),
    "rivals": op.RIVALS(inputs.SEAT_COUNT, ME),
    "hexes": op.HEXES(LAYOUT),
    "corners": op.CORNERS(LAYOUT),
    "edges": op.EDGES(LAYOUT),
    "harbours": op.HARBOURS(BOARD),
    "resources": op.ALL_RESOURCES(),
    "numbers": op.ALL_DICE_TOTALS(),
}

FIELDS: Mapping[Kind, Mapping[str, Reader]] = {
    Kind.SEAT: {
        "points": _of_seat(inputs.POINTS),
        "hand": _hand,
        "known": _known,
        "likely": lambda seat: seat,  # fractions do not pack, so each is worked out from the seat when it is read
        "income": _of_seat(inputs.INCOMES),
        "dev": _seen_of_seat(inputs.DECIDER_DEV, inputs.RIVAL_DEV_CARDS),
        "new_dev": _of_seat(inputs.BOUGHT),
        "played": _of_seat(inputs.PLAYED),
        "knights": lambda seat: _count_at(abi.DEV_CARDS.index("knight"))(_of_seat(inputs.PLAYED)(seat)),
        "road_length": _of_seat(inputs.ROAD_LENGTHS),
        "longest_road": partial(op.HOLDS, inputs.LONGEST_ROAD),
        "largest_army": partial(op.HOLDS, inputs.LARGEST_ARMY),
        "ratio": _of_seat(inputs.RATIOS),
        "settlements": _settlements,
        "cities": _cities,
        "roads": _roads,
        "settlements_left": _left(abi.SETTLEMENTS, _settlements),
        "cities_left": _left(abi.CITIES, _cities),
        "roads_left": _left(abi.ROADS, _roads),
        "leads": partial(op.LEADS, inputs.POINTS),
        "order": _if_somebody(op.ORDER),
    },
    Kind.HEX: {
        "resource": partial(op.HEX_RESOURCE, BOARD),
        "desert": partial(op.CONTAINS, op.HEXES_OF_RESOURCE(BOARD, _NO_RESOURCE)),
        "number": partial(op.HEX_NUMBER, BOARD),
        "pips": partial(op.HEX_PIPS, BOARD),
        "robber": lambda hex_: op.EQUAL(hex_, inputs.ROBBER),
        "corners": partial(op.HEX_CORNERS, LAYOUT),
        "edges": partial(op.HEX_EDGES, LAYOUT),
    },
    Kind.CORNER: {
        "hexes": partial(op.CORNER_HEXES, LAYOUT),
        "neighbours": partial(op.CORNER_NEIGHBOURS, LAYOUT),
        "edges": partial(op.CORNER_EDGES, LAYOUT),
        "building": partial(op.BUILDING, inputs.OCCUPIED, inputs.ALL_CITIES),
        "settlement": partial(op.CONTAINS, op.XOR(inputs.OCCUPIED, inputs.ALL_CITIES)),
        "city": partial(op.CONTAINS, inputs.ALL_CITIES),
        "owner": partial(op.OWNER, inputs.CORNER_OWNERS),
        "harbour": partial(op.CONTAINS, op.HARBOURED(BOARD)),
        "ratio": partial(op.CORNER_RATIOS, BOARD),
        "buildable": partial(op.CONTAINS, inputs.BUILDABLE_CORNERS),
        "open": partial(op.CONTAINS, inputs.OPEN_CORNERS),
        "coast": partial(op.CONTAINS, op.COAST(LAYOUT)),
    },
    Kind.EDGE: {
        "ends": partial(op.EDGE_ENDS, LAYOUT),
        "hexes": partial(op.EDGE_HEXES, LAYOUT),
        "road": lambda edge: op.NOT(op.CONTAINS(inputs.EMPTY_EDGES, edge)),
        "owner": partial(op.OWNER, inputs.EDGE_OWNERS),
        "buildable": partial(op.CONTAINS, inputs.BUILDABLE_EDGES),
    },
    Kind.HARBOUR: {
        "corners": partial(op.HARBOUR_CORNERS, BOARD),
        "generic": lambda harbour: op.EQUAL(op.HARBOUR_RESOURCE(BOARD, harbour), _NO_RESOURCE),
        "resource": partial(op.HARBOUR_RESOURCE, BOARD),
        "ratio": lambda harbour: op.HARBOUR_RATIO(op.HARBOUR_RESOURCE(BOARD, harbour)),
    },
    Kind.DICE_TOTAL: {
        "value": lambda total: total,
        "pips": op.PIPS,
        "rolled": partial(op.TIMES_ROLLED, inputs.ROLLS),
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
        "card_played": _always(inputs.CARD_PLAYED),
        "discard_limit": _always(inputs.DISCARD_LIMIT),
    },
    Kind.CARDS: {**_counts(abi.RESOURCES), "total": op.TOTAL},
    Kind.LIKELY: {**_counts(abi.RESOURCES, likely_count), "total": lambda seat: op.TOTAL(_hand(seat))},
    Kind.DEV_CARDS: {**_counts(abi.DEV_CARDS), "total": op.TOTAL},
    Kind.RATIOS: _counts(abi.RESOURCES),
    Kind.PAYS: {name: _purchase(index) for index, name in enumerate(abi.PURCHASES)},
}

"""The values that compiled code reads from a position. Cache keys are made of them, so each is kept narrow."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.nodes import Function, If, Node, Var


class Volatility(Enum):
    GAME = auto()  # fixed for a whole game
    BOARD = auto()  # changes when a piece is built, a development card is played or the robber moves
    MOVE = auto()  # may change with any move


class Input(Var):
    """A variable that every entry function can read.

    It is either a field of the runtime's `Position`, reached by the field names in `path`, or it has a `definition` in
    terms of such fields and `ME`. For a table indexed by seat, `mine` is the input that holds the entry for `ME`.
    """

    __slots__ = ("definition", "mine", "path", "volatility")

    def __init__(self, name: str, type_: t.Type, volatility: Volatility, *path: str) -> None:
        super().__init__(name, type_)
        self.volatility, self.path = volatility, path
        self.definition: Node | None = None
        self.mine: Input | None = None


def _derived(name: str, volatility: Volatility, definition: Node) -> Input:
    derived = Input(name, definition.type, volatility)
    derived.definition = definition
    return derived


def _on_board(name: str, type_: t.Type) -> Input:
    return Input(name, type_, Volatility.BOARD, "board_state", name)


def _with_mine(table: Input) -> Input:
    table.mine = _derived(f"my_{table.hint}", table.volatility, op.OF_ME(table.definition or table, ME))
    return table


def _by_seat(name: str, entry: t.Type) -> Input:
    return _with_mine(_on_board(name, t.table_of(t.SEAT, entry)))


def _mine_among(name: str, by_seat: Input, places: Input) -> Input:
    return _derived(name, Volatility.BOARD, op.AND(op.OF_ME(by_seat, ME), places))


def _counter(name: str, type_: t.Type) -> Input:
    return Input(name, type_, Volatility.MOVE, "counters", name)


def _seen_cards(my_name: str, own: Input, *path: str) -> Input:
    """What the decider sees of each rival's cards. Its own are in `own`, and not in the table."""
    seen = Input(path[-1], t.table_of(t.SEAT, t.CARDS), Volatility.MOVE, *path)
    seen.mine = _derived(my_name, Volatility.MOVE, If(op.EQUAL(ME, DECIDER), own, op.OF_ME(seen, ME)))
    return seen


ME = Input("me", t.SEAT, Volatility.BOARD)  # the seat being scored: an argument of the entry, and never `NOBODY`
DECIDER = Input("decider", t.SEAT, Volatility.MOVE, "seat")  # the seat whose view the position is

BOARD_STATE = Input("board_state", t.BOARD_STATE, Volatility.BOARD, "board_state")
BOARD = Input("board", t.BOARD, Volatility.GAME, "board_state", "board")
LAYOUT = Input("layout", t.LAYOUT, Volatility.GAME, "board_state", "board", "layout")
TARGET = Input("target", t.INT, Volatility.GAME, "rules", "target")
DISCARD_LIMIT = Input("discard_limit", t.INT, Volatility.GAME, "rules", "discard_limit")

ROBBER = Input("robber", t.HEX, Volatility.BOARD, "robber")
OCCUPIED = _on_board("occupied", t.set_of(t.CORNER))
ALL_CITIES = _on_board("all_cities", t.set_of(t.CORNER))
OPEN_CORNERS = _on_board("open_corners", t.set_of(t.CORNER))
EMPTY_EDGES = _on_board("empty_edges", t.set_of(t.EDGE))
CORNER_OWNERS = _on_board("corner_owners", t.table_of(t.CORNER, t.SEAT))
EDGE_OWNERS = _on_board("edge_owners", t.table_of(t.EDGE, t.SEAT))
LONGEST_ROAD = _on_board("longest_road", t.HOLDER)
LARGEST_ARMY = _on_board("largest_army", t.HOLDER)
_ROAD_ENDS = _by_seat("road_ends", t.set_of(t.CORNER))
BUILDABLE_CORNERS = _mine_among("buildable_corners", _ROAD_ENDS, OPEN_CORNERS)
OPEN_NEARBY = _mine_among("open_nearby", _by_seat("vicinity", t.set_of(t.CORNER)), OPEN_CORNERS)
BUILDABLE_EDGES = _mine_among("buildable_edges", _by_seat("reach", t.set_of(t.EDGE)), EMPTY_EDGES)

BUILDINGS = _by_seat("buildings", t.set_of(t.CORNER))
CITIES = _by_seat("cities", t.set_of(t.CORNER))
ROADS = _by_seat("roads", t.set_of(t.EDGE))
POINTS = _by_seat("points", t.INT)
PLAYED = _by_seat("played", t.CARDS)
RATIOS = _by_seat("ratios", t.CARDS)
ROAD_LENGTHS = _by_seat("road_lengths", t.INT)
SEAT_COUNT = _derived("seat_count", Volatility.GAME, op.SEAT_COUNT(POINTS))
INCOMES = _with_mine(_derived("incomes", Volatility.BOARD, op.INCOMES(BOARD, BUILDINGS, CITIES)))
ROAD_DISTANCES = _derived(
    "road_distances", Volatility.BOARD, op.ROAD_DISTANCES(LAYOUT, BUILDINGS, _ROAD_ENDS, EMPTY_EDGES)
)

DECIDER_HAND = Input("decider_hand", t.CARDS, Volatility.MOVE, "hand")
DECIDER_DEV = Input("decider_dev", t.CARDS, Volatility.MOVE, "dev")
DECIDER_TOTALS: dict[Var, Input] = {
    DECIDER_HAND: _derived("decider_cards", Volatility.MOVE, op.TOTAL(DECIDER_HAND)),
    DECIDER_DEV: _derived("decider_dev_cards", Volatility.MOVE, op.TOTAL(DECIDER_DEV)),
}
RIVAL_CARDS = _seen_cards("my_hand", DECIDER_HAND, "rival_cards")
RIVAL_DEV_CARDS = _seen_cards("my_dev", DECIDER_DEV, "rival_dev_cards")
BANK = Input("bank", t.CARDS, Volatility.MOVE, "bank")
DECK = Input("deck", t.INT, Volatility.MOVE, "deck")

# A position has a ledger only for a bot that reads one of these.
KNOWN = _seen_cards("my_known", DECIDER_HAND, "ledger", "known")
SHARES = _with_mine(Input("shares", t.table_of(t.SEAT, t.INT), Volatility.MOVE, "ledger", "shares"))
POOL = Input("pool", t.CARDS, Volatility.MOVE, "ledger", "pool")

TURN = _counter("turn", t.INT)
CURRENT = _counter("current", t.SEAT)
ROLLED = _counter("rolled", t.BOOL)
DICE = _counter("dice", t.INT)
ROLLS = _counter("rolls", t.table_of(t.DICE_TOTAL, t.INT))
OFFERS = _counter("offers", t.INT)
CARD_PLAYED = _counter("card_played", t.BOOL)
BOUGHT = _with_mine(_counter("bought", t.table_of(t.SEAT, t.INT)))


def mine(by_seat: Var) -> Input:
    assert isinstance(by_seat, Input)
    assert by_seat.mine is not None
    return by_seat.mine


def volatility(variable: Var) -> Volatility | None:
    return variable.volatility if isinstance(variable, Input) else None


class Reads(NamedTuple):
    """What the search asks about a formula."""

    reads_other_hands: bool
    reads_counted_cards: bool
    reads_offers: bool


def reads_of(entries: Sequence[Function]) -> Reads:
    """The answers change what a decision costs in steps, so ask before the optimiser can remove a read."""
    counted, score = {KNOWN, mine(KNOWN), SHARES, mine(SHARES), POOL}, entries[0]
    return Reads(DECIDER in score.reads, any(counted & entry.reads for entry in entries), OFFERS in score.reads)


def rival_key(reads: Iterable[Var]) -> set[Input]:
    """Inputs that do not depend on `ME` and that, within one game, determine `reads` for every rival of the decider."""
    stand_ins = {ROBBER: ROBBER} | {
        mine(table): table for table in (RIVAL_CARDS, RIVAL_DEV_CARDS, KNOWN, SHARES, BOUGHT)
    }
    return {
        stand_ins.get(read, BOARD_STATE if read.volatility is Volatility.BOARD else read)
        for read in reads
        if isinstance(read, Input) and read is not ME and read.volatility is not Volatility.GAME
    }

"""The structs that the kernel and compiled bots share. They have the fields of their namesakes in the Python engine.

A table has an entry for every index that its type allows, so one by seat has a zero for `NOBODY`.
"""

from typing import Annotated

from catanbot_runtime.abi import MOST_SLOTS
from catanbot_runtime.model.board import DICE_TOTALS, PIPS
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import LARGE
from catanbot_runtime.model.supply import SUPPLIES
from catanbot_runtime.native.memory import Array, Bits, Byte, Ref, Struct, T, Word

NONE = 255  # in a `Byte` that the Python engine may set to None
MOST_MEMO_BYTES = 1 << 19  # of one bot

BySeat = Annotated[Array[T], NOBODY + 1]
ByHex = Annotated[Array[T], len(LARGE.hexes)]
ByCorner = Annotated[Array[T], len(LARGE.corners)]
ByEdge = Annotated[Array[T], len(LARGE.edges)]
ByHarbour = Annotated[Array[T], len(SUPPLIES[LARGE].harbours)]
ByResource = Annotated[Array[T], NO_RESOURCE + 1]
ByNumber = Annotated[Array[T], len(PIPS)]


class Ruleset(Struct):
    seats: int
    target: int
    max_offers: int
    max_turns: int
    discard_limit: int
    friendly_robber: bool
    balanced_dice: bool


class Layout(Struct):
    hexes_mask: int
    corners_mask: Bits
    edges_mask: Bits
    coast_mask: Bits
    hex_corners_mask: ByHex[Bits]
    hex_edges_mask: ByHex[Bits]
    corner_hexes_mask: ByCorner[int]
    corner_edges_mask: ByCorner[Bits]
    corner_neighbours_mask: ByCorner[Bits]
    edge_ends_mask: ByEdge[Bits]
    edge_hexes_mask: ByEdge[int]
    edge_ends: ByEdge[Annotated[Array[Byte], 2]]
    bank: int  # from its `Supply`
    deck: int


class Board(Struct):
    layout: Ref[Layout]
    hex_resources: ByHex[Byte]
    hex_numbers: ByHex[Byte]
    hex_pips: ByHex[float]
    resource_hexes_mask: ByResource[int]
    number_hexes_mask: ByNumber[int]
    harbours_mask: int
    harbour_resources: ByHarbour[Byte]
    harbour_corners_mask: ByHarbour[Bits]
    harboured_mask: Bits
    corner_ratios: ByCorner[int]


class BoardState(Struct):
    board: Ref[Board]
    buildings: BySeat[Bits]
    cities: BySeat[Bits]
    roads: BySeat[Bits]
    played: BySeat[int]
    points: BySeat[Byte]
    longest_road: Byte
    road_lengths: BySeat[Byte]
    largest_army: Byte
    ratios: BySeat[int]
    incomes: BySeat[int]
    road_ends: BySeat[Bits]
    reach: BySeat[Bits]
    vicinity: BySeat[Bits]
    occupied: Bits
    all_cities: Bits
    open_corners: Bits
    empty_edges: Bits
    corner_owners: ByCorner[Byte]
    edge_owners: ByEdge[Byte]


class TurnCounters(Struct):
    turn: Word
    current: Byte
    rolled: bool
    dice: Byte
    card_played: bool
    offers: Word
    rolls: Annotated[Array[Word], len(DICE_TOTALS)]
    bought: BySeat[Byte]


class Ledger(Struct):
    known: BySeat[int]
    shares: BySeat[Byte]
    pool: int


class Position(Struct):
    """Equal positions have equal bytes, because a search keeps one copy of each `BoardState`."""

    rules: Ref[Ruleset]
    board_state: Ref[BoardState]
    hand: int
    dev: int
    bank: int
    rival_cards: BySeat[Byte]
    seat: Byte
    rival_dev_cards: BySeat[Byte]
    deck: Byte
    robber: int
    counters: TurnCounters
    ledger: Ledger  # all zeros unless the formula reads it

    hashed = ("board_state", "hand", "dev", "bank", "rival_cards", "robber", "counters")  # the rest seldom differ alone


class Routes(Struct):
    """One seat's road distances, and all that they depend on."""

    is_found: bool  # cleared for a new board
    starts: Bits
    blocked: Bits
    empty_edges: Bits
    distances: ByCorner[Byte]


class Frame(Struct):
    """What a bot's entry takes beside the position and the seat, and the steps that it gives back."""

    memos: int  # the address of the bot's caches. They start as zeros, and hold for one board and one `Ruleset`.
    steps: int
    roads_to: int  # the address of the kernel's function of that name
    # A part's values, by their names in the language.
    default: float
    gain: float
    give: int
    get: int
    pays: int
    partner: int
    hex: int
    victim: int
    card: int
    routes: BySeat[Routes]  # the last that were asked for
    numbers: Annotated[Array[float], MOST_SLOTS]  # of a bot that was compiled without them


class Formula(Struct):
    """A compiled bot. Each entry is the address of `double entry(Position *, int64 seat, Frame *)`, or 0."""

    score: int
    offer: int
    answer: int
    confirm: int
    robber: int
    discard: int
    rival_reads: Position  # a mask of all that a rival's score can depend on
    reads_other_hands: bool
    reads_counted_cards: bool
    reads_offers: bool

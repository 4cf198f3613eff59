"""The tiles, tokens and harbours on an island. A board never changes during a game."""

from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec import Struct

from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import Layout, Relation, indices, mask_of
from catanbot_runtime.model.packing import KINDS, TOTAL, UNIT, pack, unpack
from catanbot_runtime.model.supply import SUPPLIES
from catanbot_runtime.rng import Shuffler

DICE_TOTALS = range(2, 13)
PIPS = (0, 0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)  # ways to roll each total; the desert's number is 0
BANK_RATIOS = pack((4, 4, 4, 4, 4)) & ~TOTAL
RED_NUMBERS = (6, 8)


class Board(Struct, frozen=True, cache_hash=True, gc=False):
    """`make_board` builds one, and derives all but the first five fields."""

    layout: Layout
    hex_resources: tuple[int, ...]
    hex_numbers: tuple[int, ...]
    harbour_corners: Relation
    harbour_resources: tuple[int, ...]

    hex_pips: tuple[float, ...]
    resource_hexes_mask: tuple[int, ...]
    harbours: range
    harbour_corners_mask: tuple[int, ...]
    harboured_mask: int
    corner_ratios: tuple[int, ...]
    # For each dice total, the hexes that pay: (hex, its corners, one packed card).
    payers: tuple[tuple[tuple[int, int, int], ...], ...]


@cache
def best_ratios(first: int, second: int) -> int:
    return pack(map(min, unpack(first), unpack(second))) & ~TOTAL


@cache
def _harbour_ratios(resource: int) -> int:
    return pack(3 if resource == NO_RESOURCE else 2 if each == resource else 4 for each in KINDS) & ~TOTAL


# Equal boards are one object, so a memo key that holds a board is compared by identity.
@lru_cache(maxsize=256)
def make_board(
    layout: Layout,
    hex_resources: tuple[int, ...],
    hex_numbers: tuple[int, ...],
    harbour_corners: Relation,
    harbour_resources: tuple[int, ...],
    /,
) -> Board:
    corner_ratios = [BANK_RATIOS] * len(layout.corners)
    for corners, resource in zip(harbour_corners, harbour_resources, strict=True):
        ratios = _harbour_ratios(resource)
        for corner in corners:
            corner_ratios[corner] = best_ratios(ratios, corner_ratios[corner])
    resource_hexes = [0] * (NO_RESOURCE + 1)
    payers: list[list[tuple[int, int, int]]] = [[] for _ in PIPS]
    for hex_, resource, number in zip(layout.hexes, hex_resources, hex_numbers, strict=True):
        resource_hexes[resource] |= 1 << hex_
        if resource != NO_RESOURCE:
            payers[number].append((hex_, layout.hex_corners_mask[hex_], UNIT[resource]))
    return Board(
        layout,
        hex_resources,
        hex_numbers,
        harbour_corners,
        harbour_resources,
        hex_pips=tuple(float(PIPS[number]) for number in hex_numbers),
        resource_hexes_mask=tuple(resource_hexes),
        harbours=range(len(harbour_corners)),
        harbour_corners_mask=tuple(map(mask_of, harbour_corners)),
        harboured_mask=mask_of(corner for corners in harbour_corners for corner in corners),
        corner_ratios=tuple(corner_ratios),
        payers=tuple(map(tuple, payers)),
    )


@lru_cache(maxsize=256)
def incomes(board: Board, buildings: tuple[int, ...], cities: tuple[int, ...]) -> tuple[int, ...]:
    """Each seat's pips by resource, packed as cards are. A city counts twice, and the robber is ignored."""
    return tuple([_pips_at(board, own) + _pips_at(board, twice) for own, twice in zip(buildings, cities, strict=True)])


def _pips_at(board: Board, corners: int) -> int:
    # Five settlements and four cities have at most 13 * 15 pips, so even the total fits its byte.
    hexes = (hex_ for corner in indices(corners) for hex_ in board.layout.corner_hexes[corner])
    tiles = ((board.hex_resources[hex_], board.hex_numbers[hex_]) for hex_ in hexes)
    return sum(PIPS[number] * UNIT[resource] for resource, number in tiles if resource != NO_RESOURCE)


def _apart(layout: Layout, hexes: Iterable[int]) -> bool:
    taken = 0
    for hex_ in hexes:
        if taken & layout.hex_edges_mask[hex_]:
            return False
        taken |= layout.hex_edges_mask[hex_]
    return True


def shuffled_board(layout: Layout, seed: int) -> Board:
    supply, shuffler = SUPPLIES[layout], Shuffler(seed, "board")
    tiles = shuffler.shuffled(supply.tiles)
    fertile = [hex_ for hex_ in layout.hexes if tiles[hex_] != NO_RESOURCE]
    while True:
        numbers = dict(zip(fertile, shuffler.shuffled(supply.tokens), strict=True))
        if _apart(layout, (hex_ for hex_, number in numbers.items() if number in RED_NUMBERS)):
            break
    shore, count = layout.shore, len(supply.harbours)
    start = shuffler.below(len(shore))
    quays = (shore[(start + place * len(shore) // count) % len(shore)] for place in range(count))
    return make_board(
        layout,
        tuple(tiles),
        tuple(numbers.get(hex_, 0) for hex_ in layout.hexes),
        tuple(layout.edge_ends[edge] for edge in quays),
        tuple(shuffler.shuffled(supply.harbours)),
    )

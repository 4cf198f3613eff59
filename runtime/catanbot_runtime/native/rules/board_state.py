"""Puts pieces and played cards on the table, and passes the awards on."""

from catanbot_runtime.model.board_state import AWARD_POINTS, SHORTEST_LONGEST_ROAD, SMALLEST_LARGEST_ARMY
from catanbot_runtime.model.cards import KNIGHT
from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.model.supply import CITIES, ROADS, SETTLEMENTS
from catanbot_runtime.native.memory import Bits, Byte, bit, copy, has, indices, size
from catanbot_runtime.native.model import NONE, Board, BoardState, BySeat
from catanbot_runtime.native.rules.cards import best_ratios, count_of, unit
from catanbot_runtime.native.rules.roads import longest_chain, longest_through


def road_sites(board_state: BoardState, seat: int) -> Bits:
    return board_state.reach[seat] & board_state.empty_edges if size(board_state.roads[seat]) < ROADS else 0


def settlement_sites(board_state: BoardState, seat: int) -> Bits:
    built = size(board_state.buildings[seat] ^ board_state.cities[seat])
    return board_state.road_ends[seat] & board_state.open_corners if built < SETTLEMENTS else 0


def city_sites(board_state: BoardState, seat: int) -> Bits:
    cities = board_state.cities[seat]
    return board_state.buildings[seat] ^ cities if size(cities) < CITIES else 0


def add_road(board_state: BoardState, seat: int, edge: int) -> None:
    layout, blocked = board_state.board.layout, board_state.occupied ^ board_state.buildings[seat]
    board_state.roads[seat] |= bit(edge)
    board_state.road_ends[seat] |= layout.edge_ends_mask[edge]
    board_state.empty_edges ^= bit(edge)
    board_state.edge_owners[edge] = seat
    for end in indices(layout.edge_ends_mask[edge]):
        board_state.vicinity[seat] |= layout.corner_neighbours_mask[end]
        if not has(blocked, end):
            board_state.reach[seat] |= layout.corner_edges_mask[end]
    length = longest_through(layout, edge, board_state.roads[seat], blocked)
    if length > board_state.road_lengths[seat]:
        _set_road_length(board_state, seat, length)


def add_settlement(board_state: BoardState, seat: int, corner: int) -> None:
    board = board_state.board
    around = bit(corner) | board.layout.corner_neighbours_mask[corner]
    board_state.buildings[seat] |= bit(corner)
    board_state.points[seat] += 1
    board_state.ratios[seat] = best_ratios(board_state.ratios[seat], board.corner_ratios[corner])
    board_state.reach[seat] |= board.layout.corner_edges_mask[corner]
    board_state.vicinity[seat] |= around
    board_state.occupied |= bit(corner)
    board_state.open_corners &= ~around
    board_state.corner_owners[corner] = seat
    board_state.incomes[seat] += _pips_at(board, corner)
    for rival in range(MAX_SEATS):
        if rival != seat and has(board_state.road_ends[rival], corner):
            _cut_roads(board_state, rival)


def add_city(board_state: BoardState, seat: int, corner: int) -> None:
    board_state.cities[seat] |= bit(corner)
    board_state.all_cities |= bit(corner)
    board_state.incomes[seat] += _pips_at(board_state.board, corner)
    board_state.points[seat] += 1


def add_played(board_state: BoardState, seat: int, card: int) -> None:
    board_state.played[seat] += unit(card)
    armies = copy(board_state.points)
    for each in range(MAX_SEATS):
        armies[each] = count_of(board_state.played[each], KNIGHT)
    board_state.largest_army = _pass_award(board_state, board_state.largest_army, armies, SMALLEST_LARGEST_ARMY)


def _pips_at(board: Board, corner: int) -> int:
    pips = 0
    for hex_ in indices(board.layout.corner_hexes_mask[corner]):
        pips += int(board.hex_pips[hex_]) * unit(board.hex_resources[hex_])
    return pips


def _cut_roads(board_state: BoardState, seat: int) -> None:
    layout, blocked = board_state.board.layout, board_state.occupied ^ board_state.buildings[seat]
    board_state.reach[seat] = 0
    for corner in indices(board_state.buildings[seat] | board_state.road_ends[seat] & ~blocked):
        board_state.reach[seat] |= layout.corner_edges_mask[corner]
    _set_road_length(board_state, seat, longest_chain(layout, board_state.roads[seat], blocked))


def _set_road_length(board_state: BoardState, seat: int, length: int) -> None:
    lengths = board_state.road_lengths
    lengths[seat] = length
    board_state.longest_road = _pass_award(board_state, board_state.longest_road, lengths, SHORTEST_LONGEST_ROAD)


def _pass_award(board_state: BoardState, holder: int, measures: BySeat[Byte], least: int) -> int:
    """Moves the award's points, and returns its new holder."""
    best, leader = least - 1, NONE
    for seat in range(MAX_SEATS):
        if measures[seat] >= best:
            best, leader = measures[seat], seat if measures[seat] > best else NONE
    if holder != NONE:
        if measures[holder] == best >= least:
            return holder
        board_state.points[holder] -= AWARD_POINTS
    if leader != NONE:
        board_state.points[leader] += AWARD_POINTS
    return leader

"""The cards that the bank pays for a roll, and for the second settlement."""

from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.model.packing import covers
from catanbot_runtime.native.memory import Struct, clear, has, indices
from catanbot_runtime.native.model import Board, BoardState, BySeat
from catanbot_runtime.native.rules.cards import KIND_COUNT, all_of, count_of, unit


class Hands(Struct):
    cards: BySeat[int]


def payouts(board_state: BoardState, robber: int, total: int, bank: int, claims: BySeat[int]) -> None:
    """Sets `claims` to the packed cards that each seat collects."""
    board, claimed = board_state.board, 0
    clear(claims)
    for hex_ in indices(board.number_hexes_mask[total] & ~(1 << robber)):
        for corner in indices(board.layout.hex_corners_mask[hex_] & board_state.occupied):
            cards = unit(board.hex_resources[hex_]) << has(board_state.all_cities, corner)
            claims[board_state.corner_owners[corner]] += cards
            claimed += cards
    if not covers(bank, claimed):
        _ration(claims, claimed, bank)


def _ration(claims: BySeat[int], claimed: int, bank: int) -> None:
    for resource in range(KIND_COUNT):
        if count_of(claimed, resource) > count_of(bank, resource):
            for seat in range(MAX_SEATS):
                wanted = all_of(claims[seat], resource)
                alone = wanted == all_of(claimed, resource)
                claims[seat] += (all_of(bank, resource) if alone else 0) - wanted


def opening_cards(board: Board, corner: int) -> int:
    cards = 0
    for hex_ in indices(board.layout.corner_hexes_mask[corner]):
        cards += unit(board.hex_resources[hex_])
    return cards

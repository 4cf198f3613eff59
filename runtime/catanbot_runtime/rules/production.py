"""The cards that the bank pays for a roll, and for the second settlement."""

from catanbot_runtime.model.board import Board
from catanbot_runtime.model.board_state import BoardState
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.packing import KINDS, UNIT, count_of, covers


def payouts(board_state: BoardState, robber: int, total: int, bank: int) -> list[int]:
    """The packed cards each seat collects on a roll."""
    claims = [0] * len(board_state.buildings)
    for hex_, corners, card in board_state.board.payers[total]:
        if hex_ != robber:
            for corner in indices(corners & board_state.occupied):
                claims[board_state.corner_owners[corner]] += card << (board_state.all_cities >> corner & 1)
    return claims if covers(bank, sum(claims)) else _rationed(claims, bank)


def _rationed(claims: list[int], bank: int) -> list[int]:
    paid = [0] * len(claims)
    for resource in KINDS:
        stock = count_of(bank, resource)
        wanted = {seat: count for seat, claim in enumerate(claims) if (count := count_of(claim, resource))}
        if len(wanted) == 1 or sum(wanted.values()) <= stock:
            for seat, count in wanted.items():
                paid[seat] += min(count, stock) * UNIT[resource]
    return paid


def opening_cards(board: Board, corner: int) -> int:
    """What the second settlement collects."""
    resources = (board.hex_resources[hex_] for hex_ in board.layout.corner_hexes[corner])
    return sum(UNIT[resource] for resource in resources if resource != NO_RESOURCE)

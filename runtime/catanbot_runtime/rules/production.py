"""What the bank pays out."""

from catanbot_runtime.model.board import Board
from catanbot_runtime.model.board_state import Tableau
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.packing import FIVE, ONE, count_of, covers


def payouts(tableau: Tableau, robber: int, total: int, bank: int) -> list[int]:
    """The packed cards each seat collects on a roll."""
    claims = [0] * len(tableau.buildings)
    for hex_, corners, card in tableau.board.payers[total]:
        if hex_ != robber:
            for corner in indices(corners & tableau.occupied):
                claims[tableau.corner_owners[corner]] += card << (tableau.all_cities >> corner & 1)
    return claims if covers(bank, sum(claims)) else _rationed(claims, bank)


def _rationed(claims: list[int], bank: int) -> list[int]:
    paid = [0] * len(claims)
    for resource in FIVE:
        stock = count_of(bank, resource)
        wanted = {seat: count for seat, claim in enumerate(claims) if (count := count_of(claim, resource))}
        if len(wanted) == 1 or sum(wanted.values()) <= stock:
            for seat, count in wanted.items():
                paid[seat] += min(count, stock) * ONE[resource]
    return paid


def opening_cards(board: Board, corner: int) -> int:
    """What the second settlement collects."""
    resources = (board.hex_resources[hex_] for hex_ in board.layout.corner_hexes[corner])
    return sum(ONE[resource] for resource in resources if resource != NO_RESOURCE)

"""What corners, edges and hexes are worth to a seat. Worths are integers, so ties are the same on every machine."""

from functools import lru_cache

from catanbot_runtime.model.board import BANK_RATIOS, PIPS, Board
from catanbot_runtime.model.board_state import BoardState
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.packing import KINDS, count_of
from catanbot_runtime.model.position import Position

_PIP_WORTH = (10, 10, 8, 11, 10)  # lumber, brick, wool, grain, ore
_NEW_RESOURCE_WORTH = 18
HARBOUR_WORTH = {2: 3, 3: 1, 4: 0}  # by its rate, for each pip of a resource that it trades
_FURTHEST_SITE = 4  # in roads
_OWN_PIP_COST = 100  # of blocking it; a rival's pip counts as many times as that rival has points


def yields(board: Board, corner: int) -> list[tuple[int, int]]:
    """The resource and pips of each fertile hex round a corner."""
    return [
        (board.hex_resources[hex_], PIPS[board.hex_numbers[hex_]])
        for hex_ in board.layout.corner_hexes[corner]
        if board.hex_resources[hex_] != NO_RESOURCE
    ]


class SiteValues:
    """The board as one seat values it. The values hold until a seat builds."""

    def __init__(self, board_state: BoardState, seat: int) -> None:
        self.board_state, self.seat = board_state, seat
        self._site_worths: dict[int, int] = {}
        self._road_worths: dict[int, int] = {}
        self.income = [0] * len(KINDS)  # in pips
        for corner in indices(board_state.buildings[seat]) + indices(board_state.cities[seat]):
            for resource, pips in yields(board_state.board, corner):
                self.income[resource] += pips

    def city_worth(self, corner: int) -> int:
        return sum(_PIP_WORTH[resource] * pips for resource, pips in yields(self.board_state.board, corner))

    def site_worth(self, corner: int) -> int:
        """The worth of a new settlement: its pips, the resources that it adds, and its harbour."""
        if corner not in self._site_worths:
            new = {resource for resource, _ in yields(self.board_state.board, corner) if not self.income[resource]}
            worth = self.city_worth(corner) + _NEW_RESOURCE_WORTH * len(new) + self.harbour_worth(corner)
            self._site_worths[corner] = worth
        return self._site_worths[corner]

    def road_worth(self, edge: int) -> int:
        """The worth of the best site that the road heads for, halved for each further road on the way."""
        if edge not in self._road_worths:
            self._road_worths[edge] = self._best_site_beyond(edge)
        return self._road_worths[edge]

    def harbour_worth(self, corner: int) -> int:
        ratios = self.board_state.board.corner_ratios[corner]
        if ratios == BANK_RATIOS:
            return 0
        return sum(HARBOUR_WORTH[count_of(ratios, resource)] * self.income[resource] for resource in KINDS)

    def _best_site_beyond(self, edge: int) -> int:
        board_state, layout = self.board_state, self.board_state.board.layout
        seen = board_state.road_ends[self.seat] | board_state.occupied
        frontier, best = layout.edge_ends_mask[edge] & ~seen, 0
        for further_roads in range(_FURTHEST_SITE):
            seen |= frontier
            beyond = 0
            for corner in indices(frontier):
                if board_state.open_corners >> corner & 1:
                    best = max(best, (self.site_worth(corner) + 1) * 2 ** (_FURTHEST_SITE - further_roads))
                for way, far in layout.exits[corner]:
                    if way & board_state.empty_edges:
                        beyond |= 1 << far
            frontier = beyond & ~seen
        return best


site_values = lru_cache(maxsize=64)(SiteValues)


def pips_on(board_state: BoardState, seat: int, hex_: int) -> int:
    """What a seat collects from a hex, a city counting twice."""
    corners = board_state.board.layout.hex_corners_mask[hex_]
    shares = (board_state.buildings[seat] & corners).bit_count() + (board_state.cities[seat] & corners).bit_count()
    return shares * PIPS[board_state.board.hex_numbers[hex_]]


def blocking_worth(position: Position, hex_: int) -> int:
    """The worth of the robber on a hex: it should hurt whoever is ahead, and never the seat itself."""
    board_state = position.board_state
    return sum(
        pips_on(board_state, seat, hex_) * (-_OWN_PIP_COST if seat == position.seat else points)
        for seat, points in enumerate(board_state.points)
    )

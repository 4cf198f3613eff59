"""What the seats have put on the table: their pieces, their played cards, and the two awards.

A `BoardState` is immutable, so a game, its views and a search share one until a seat builds or plays a card. The
`with_` methods check nothing: callers take their moves from `movegen`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from catanbot_runtime.model.board import BANK_RATIOS, Board, best_ratios
from catanbot_runtime.model.cards import KNIGHT
from catanbot_runtime.model.geometry import MAX_SEATS, indices
from catanbot_runtime.model.packing import UNIT, count_of
from catanbot_runtime.model.roads import longest_chain, longest_through
from catanbot_runtime.model.supply import CITIES, ROADS, SETTLEMENTS

NOBODY = MAX_SEATS
AWARD_POINTS = 2
SHORTEST_LONGEST_ROAD = 5
SMALLEST_LARGEST_ARMY = 3

_OWNER = tuple(bytes([seat]) for seat in range(MAX_SEATS))

T = TypeVar("T")

# A search tries the same road turn after turn, while the rest of the board changes.
_longest_through = lru_cache(maxsize=256)(longest_through)


def with_entry(entries: tuple[T, ...], seat: int, entry: T) -> tuple[T, ...]:
    changed = list(entries)
    changed[seat] = entry
    return tuple(changed)


def award_holder(holder: int | None, measures: Sequence[int], least: int) -> int | None:
    """The holder keeps an award while it ties for the best. Otherwise a seat takes it only by leading alone."""
    best = max(measures)
    if best < least:
        return None
    if holder is not None and measures[holder] == best:
        return holder
    return measures.index(best) if measures.count(best) == 1 else None


def _award_passed(points: tuple[int, ...], loser: int | None, gainer: int | None) -> tuple[int, ...]:
    if loser == gainer:
        return points
    return tuple(held + AWARD_POINTS * ((seat == gainer) - (seat == loser)) for seat, held in enumerate(points))


def _owned(owners: bytes, place: int, seat: int) -> bytes:
    return owners[:place] + _OWNER[seat] + owners[place + 1 :]


class BoardState(Struct, frozen=True, cache_hash=True, gc=False):
    """Each tuple has an entry for each seat. Corners and edges are bitsets."""

    board: Board
    buildings: tuple[int, ...]  # settlements and cities
    cities: tuple[int, ...]
    roads: tuple[int, ...]
    played: tuple[int, ...]  # packed development cards
    longest_road: int | None
    largest_army: int | None

    # The other fields are derived. They are updated with each move, because scores read them all the time.
    points: tuple[int, ...]
    road_lengths: tuple[int, ...]
    ratios: tuple[int, ...]  # packed, without a total
    road_ends: tuple[int, ...]  # corners
    reach: tuple[int, ...]  # edges where a road would be connected, empty or not
    vicinity: tuple[int, ...]  # corners that its pieces touch, and those one edge further
    occupied: int
    all_cities: int
    open_corners: int
    empty_edges: int
    corner_owners: bytes
    edge_owners: bytes

    @classmethod
    def empty(cls, board: Board, seats: int) -> BoardState:
        layout, none = board.layout, (0,) * seats
        return cls(
            board,
            buildings=none,
            cities=none,
            roads=none,
            played=none,
            longest_road=None,
            largest_army=None,
            points=none,
            road_lengths=none,
            ratios=(BANK_RATIOS,) * seats,
            road_ends=none,
            reach=none,
            vicinity=none,
            occupied=0,
            all_cities=0,
            open_corners=layout.corners_mask,
            empty_edges=layout.edges_mask,
            corner_owners=bytes([NOBODY]) * len(layout.corners),
            edge_owners=bytes([NOBODY]) * len(layout.edges),
        )

    def road_sites(self, seat: int) -> int:
        """The edges where the seat may build. Like the next two, it is empty if the seat has no such piece left."""
        return self.reach[seat] & self.empty_edges if self.roads[seat].bit_count() < ROADS else 0

    def settlement_sites(self, seat: int) -> int:
        built = (self.buildings[seat] ^ self.cities[seat]).bit_count()
        return self.road_ends[seat] & self.open_corners if built < SETTLEMENTS else 0

    def city_sites(self, seat: int) -> int:
        cities = self.cities[seat]
        return self.buildings[seat] ^ cities if cities.bit_count() < CITIES else 0

    def with_road(self, seat: int, edge: int) -> BoardState:
        layout = self.board.layout
        roads, road_ends = self.roads[seat] | 1 << edge, self.road_ends[seat] | layout.edge_ends_mask[edge]
        blocked = self.occupied ^ self.buildings[seat]
        reach, vicinity = self.reach[seat], self.vicinity[seat]
        for end in layout.edge_ends[edge]:
            vicinity |= layout.corner_neighbours_mask[end]
            if not blocked >> end & 1:
                reach |= layout.corner_edges_mask[end]
        paved = replace(
            self,
            roads=with_entry(self.roads, seat, roads),
            road_ends=with_entry(self.road_ends, seat, road_ends),
            reach=with_entry(self.reach, seat, reach),
            vicinity=with_entry(self.vicinity, seat, vicinity),
            empty_edges=self.empty_edges ^ 1 << edge,
            edge_owners=_owned(self.edge_owners, edge, seat),
        )
        length = _longest_through(layout, edge, roads, blocked & road_ends)
        if length > self.road_lengths[seat]:
            return paved._with_road_lengths(with_entry(self.road_lengths, seat, length))
        return paved

    def with_settlement(self, seat: int, corner: int) -> BoardState:
        layout, bit = self.board.layout, 1 << corner
        around = bit | layout.corner_neighbours_mask[corner]
        ratios = best_ratios(self.ratios[seat], self.board.corner_ratios[corner])
        settled = replace(
            self,
            buildings=with_entry(self.buildings, seat, self.buildings[seat] | bit),
            points=with_entry(self.points, seat, self.points[seat] + 1),
            ratios=with_entry(self.ratios, seat, ratios),
            reach=with_entry(self.reach, seat, self.reach[seat] | layout.corner_edges_mask[corner]),
            vicinity=with_entry(self.vicinity, seat, self.vicinity[seat] | around),
            occupied=self.occupied | bit,
            open_corners=self.open_corners & ~around,
            corner_owners=_owned(self.corner_owners, corner, seat),
        )
        for rival, ends in enumerate(self.road_ends):
            if ends & bit and rival != seat:
                settled = settled._with_roads_cut(rival)
        return settled

    def with_city(self, seat: int, corner: int) -> BoardState:
        return replace(
            self,
            cities=with_entry(self.cities, seat, self.cities[seat] | 1 << corner),
            points=with_entry(self.points, seat, self.points[seat] + 1),
            all_cities=self.all_cities | 1 << corner,
        )

    def with_played(self, seat: int, card: int) -> BoardState:
        played = with_entry(self.played, seat, self.played[seat] + UNIT[card])
        armies = [count_of(cards, KNIGHT) for cards in played]
        holder = award_holder(self.largest_army, armies, SMALLEST_LARGEST_ARMY)
        points = _award_passed(self.points, self.largest_army, holder)
        return replace(self, played=played, largest_army=holder, points=points)

    def with_awards(self, longest_road: int | None, largest_army: int | None) -> BoardState:
        """Sets the holders of the awards. A position read from JSON needs this: a tie hides who came first."""
        points = _award_passed(self.points, self.longest_road, longest_road)
        points = _award_passed(points, self.largest_army, largest_army)
        return replace(self, longest_road=longest_road, largest_army=largest_army, points=points)

    def _with_roads_cut(self, seat: int) -> BoardState:
        layout = self.board.layout
        blocked = self.occupied ^ self.buildings[seat]
        reach = 0
        for corner in indices(self.buildings[seat] | self.road_ends[seat] & ~blocked):
            reach |= layout.corner_edges_mask[corner]
        lengths = with_entry(self.road_lengths, seat, longest_chain(layout, self.roads[seat], blocked))
        return replace(self, reach=with_entry(self.reach, seat, reach))._with_road_lengths(lengths)

    def _with_road_lengths(self, lengths: tuple[int, ...]) -> BoardState:
        holder = award_holder(self.longest_road, lengths, SHORTEST_LONGEST_ROAD)
        points = _award_passed(self.points, self.longest_road, holder)
        return replace(self, road_lengths=lengths, longest_road=holder, points=points)

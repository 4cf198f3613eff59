"""The hexes, corners, edges, harbours and seats that a view shows to a Python player.

Their fields have the bot language's names. They are built on first use and cached, because a player may read
`view.corners` in a loop.
"""

from functools import lru_cache

from msgspec import Struct

from catanbot_runtime.model import cards
from catanbot_runtime.model.board import PIPS, Board, incomes
from catanbot_runtime.model.board_state import NOBODY, BoardState
from catanbot_runtime.model.cards import Cards, Counts, DevCards, Resource, resource_name
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.packing import count_of
from catanbot_runtime.model.position import Position, hand_size, known_cards, likely_cards
from catanbot_runtime.model.supply import CITIES, ROADS, SETTLEMENTS

_CACHE_SIZE = 32


class Ratios(Counts):
    """How many cards of each resource the bank takes for one: `ratio.ore`, `ratio["ore"]`."""

    __slots__ = ()
    names = cards.RESOURCES


class Income(Counts):
    """Pips by resource at a seat's buildings, with cities counted twice: `income.ore`, `income.total`."""

    __slots__ = ()
    names = cards.RESOURCES


class Likely(Struct, frozen=True, gc=False):
    """The cards that a seat is expected to hold, as fractions: `likely.ore`, `likely["ore"]`. `total` is exact."""

    lumber: float
    brick: float
    wool: float
    grain: float
    ore: float
    total: int

    def __getitem__(self, name: str) -> float:
        if name not in cards.RESOURCES:
            raise KeyError(name)
        return float(getattr(self, name))


class Hex(Struct, frozen=True, gc=False):
    """A tile. The desert's `resource` is None, and its `number` and `pips` are 0."""

    index: int
    resource: Resource | None
    number: int
    pips: int
    robber: bool
    corners: tuple[int, ...]
    edges: tuple[int, ...]


class Corner(Struct, frozen=True, gc=False):
    """A corner is `open` if the distance rule allows a settlement, and `buildable` if the viewer's road ends there."""

    index: int
    owner: int | None
    settlement: bool
    city: bool
    open: bool
    buildable: bool
    coast: bool
    harbour: bool
    ratio: Ratios
    hexes: tuple[int, ...]
    neighbours: tuple[int, ...]
    edges: tuple[int, ...]


class Edge(Struct, frozen=True, gc=False):
    """An edge is `buildable` if it is empty and the viewer's road would be connected there."""

    index: int
    owner: int | None
    buildable: bool
    ends: tuple[int, ...]
    hexes: tuple[int, ...]


class Harbour(Struct, frozen=True, gc=False):
    """A generic harbour's `resource` is None."""

    index: int
    resource: Resource | None
    ratio: int
    corners: tuple[int, ...]


class Seat(Struct, frozen=True, gc=False):
    """`points` leaves out victory point cards. Of a rival's `hand` and `dev` only `total` is known; the rest read 0."""

    index: int
    points: int
    hand: Cards
    known: Cards
    likely: Likely
    income: Income
    dev: DevCards
    new_dev: int
    played: DevCards
    knights: int
    road_length: int
    longest_road: bool
    largest_army: bool
    ratio: Ratios
    settlements: tuple[int, ...]
    cities: tuple[int, ...]
    roads: tuple[int, ...]
    settlements_left: int
    cities_left: int
    roads_left: int


def _has(mask: int, member: int) -> bool:
    return bool(mask >> member & 1)


def _owner(owners: bytes, place: int) -> int | None:
    return None if owners[place] == NOBODY else owners[place]


@lru_cache(maxsize=_CACHE_SIZE)
def hexes_of(board: Board, robber: int) -> tuple[Hex, ...]:
    layout = board.layout
    return tuple(
        Hex(
            hex_,
            resource=resource_name(board.hex_resources[hex_]),
            number=number,
            pips=PIPS[number],
            robber=hex_ == robber,
            corners=layout.hex_corners[hex_],
            edges=layout.hex_edges[hex_],
        )
        for hex_, number in enumerate(board.hex_numbers)
    )


@lru_cache(maxsize=_CACHE_SIZE)
def corners_of(board_state: BoardState, viewer: int) -> tuple[Corner, ...]:
    board, layout = board_state.board, board_state.board.layout
    return tuple(
        Corner(
            corner,
            owner=_owner(board_state.corner_owners, corner),
            settlement=_has(board_state.occupied ^ board_state.all_cities, corner),
            city=_has(board_state.all_cities, corner),
            open=_has(board_state.open_corners, corner),
            buildable=_has(board_state.open_corners & board_state.road_ends[viewer], corner),
            coast=_has(layout.coast_mask, corner),
            harbour=_has(board.harboured_mask, corner),
            ratio=Ratios(board.corner_ratios[corner]),
            hexes=layout.corner_hexes[corner],
            neighbours=layout.corner_neighbours[corner],
            edges=layout.corner_edges[corner],
        )
        for corner in layout.corners
    )


@lru_cache(maxsize=_CACHE_SIZE)
def edges_of(board_state: BoardState, viewer: int) -> tuple[Edge, ...]:
    layout = board_state.board.layout
    return tuple(
        Edge(
            edge,
            owner=_owner(board_state.edge_owners, edge),
            buildable=_has(board_state.empty_edges & board_state.reach[viewer], edge),
            ends=layout.edge_ends[edge],
            hexes=layout.edge_hexes[edge],
        )
        for edge in layout.edges
    )


@lru_cache(maxsize=_CACHE_SIZE)
def harbours_of(board: Board) -> tuple[Harbour, ...]:
    return tuple(
        Harbour(
            harbour, resource_name(resource), 3 if resource == cards.NO_RESOURCE else 2, board.harbour_corners[harbour]
        )
        for harbour, resource in enumerate(board.harbour_resources)
    )


@lru_cache(maxsize=_CACHE_SIZE)
def seats_of(position: Position) -> tuple[Seat, ...]:
    return tuple(_seat_of(position, seat) for seat in range(position.rules.seats))


def _seat_of(position: Position, seat: int) -> Seat:
    board_state, mine = position.board_state, seat == position.seat
    settlements = indices(board_state.buildings[seat] ^ board_state.cities[seat])
    cities, roads = indices(board_state.cities[seat]), indices(board_state.roads[seat])
    lumber, brick, wool, grain, ore = likely_cards(position, seat)
    return Seat(
        seat,
        points=board_state.points[seat],
        hand=Cards(position.hand if mine else position.rival_cards[seat]),
        known=Cards(known_cards(position, seat)),
        likely=Likely(lumber, brick, wool, grain, ore, hand_size(position, seat)),
        income=Income(incomes(board_state.board, board_state.buildings, board_state.cities)[seat]),
        dev=DevCards(position.dev if mine else position.rival_dev_cards[seat]),
        new_dev=position.counters.bought[seat],
        played=DevCards(board_state.played[seat]),
        knights=count_of(board_state.played[seat], cards.KNIGHT),
        road_length=board_state.road_lengths[seat],
        longest_road=board_state.longest_road == seat,
        largest_army=board_state.largest_army == seat,
        ratio=Ratios(board_state.ratios[seat]),
        settlements=settlements,
        cities=cities,
        roads=roads,
        settlements_left=SETTLEMENTS - len(settlements),
        cities_left=CITIES - len(cities),
        roads_left=ROADS - len(roads),
    )

"""The two islands: which hexes, corners and edges touch. A set of them is a bitset, held in an int."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

Relation = tuple[tuple[int, ...], ...]

# A hex's corners clockwise from its top, in half-widths across and quarter-heights down.
CORNER_OFFSETS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))


def mask_of(members: Iterable[int]) -> int:
    mask = 0
    for member in members:
        mask |= 1 << member
    return mask


@lru_cache(maxsize=256)  # a larger cache is slower, because it misses the processor's cache
def indices(mask: int) -> tuple[int, ...]:
    """The members of a set, ascending."""
    members = []
    while mask:
        lowest = mask & -mask
        members.append(lowest.bit_length() - 1)
        mask ^= lowest
    return tuple(members)


def _masks(relation: Relation) -> tuple[int, ...]:
    return tuple(mask_of(members) for members in relation)


def _inverse(relation: Relation, size: int) -> Relation:
    owners: list[list[int]] = [[] for _ in range(size)]
    for owner, members in enumerate(relation):
        for member in members:
            owners[member].append(owner)
    return tuple(map(tuple, owners))


class Layout:
    """Holds each relation twice: as ascending lists (`corner_hexes`), and as bitsets (`corner_hexes_mask`)."""

    def __init__(self, name: str, rows: Sequence[int]) -> None:
        self.name = name
        self.hex_centres = tuple(
            (2 * column + 1 - length, 3 * row) for row, length in enumerate(rows) for column in range(length)
        )
        outlines = [[(x + dx, y + dy) for dx, dy in CORNER_OFFSETS] for x, y in self.hex_centres]
        self.corner_points = tuple(sorted({point for line in outlines for point in line}, key=lambda p: (p[1], p[0])))
        corner_at = {point: corner for corner, point in enumerate(self.corner_points)}
        rings = [[corner_at[point] for point in line] for line in outlines]
        sides = [[tuple(sorted((ring[i - 1], ring[i]))) for i in range(6)] for ring in rings]

        self.edge_ends: Relation = tuple(sorted({ends for hex_sides in sides for ends in hex_sides}))
        self.edge_between = {ends: edge for edge, ends in enumerate(self.edge_ends)}
        self.hexes = range(len(rings))
        self.corners = range(len(self.corner_points))
        self.edges = range(len(self.edge_ends))

        self.hex_corners: Relation = tuple(tuple(sorted(ring)) for ring in rings)
        self.hex_edges: Relation = tuple(tuple(sorted(self.edge_between[ends] for ends in six)) for six in sides)
        self.corner_hexes = _inverse(self.hex_corners, len(self.corners))
        self.corner_edges = _inverse(self.edge_ends, len(self.corners))
        self.edge_hexes = _inverse(self.hex_edges, len(self.edges))
        # For each corner, its ways out: (the edge's bit, the corner at the far end).
        self.exits = tuple(
            tuple((1 << edge, sum(self.edge_ends[edge]) - corner) for edge in edges)
            for corner, edges in enumerate(self.corner_edges)
        )
        self.corner_neighbours: Relation = tuple(tuple(sorted(far for _, far in ways)) for ways in self.exits)

        self.hexes_mask = mask_of(self.hexes)
        self.corners_mask = mask_of(self.corners)
        self.edges_mask = mask_of(self.edges)
        self.hex_corners_mask = _masks(self.hex_corners)
        self.hex_edges_mask = _masks(self.hex_edges)
        self.corner_hexes_mask = _masks(self.corner_hexes)
        self.corner_edges_mask = _masks(self.corner_edges)
        self.corner_neighbours_mask = _masks(self.corner_neighbours)
        self.edge_ends_mask = _masks(self.edge_ends)
        self.edge_hexes_mask = _masks(self.edge_hexes)
        self.coast_mask = mask_of(corner for corner in self.corners if len(self.corner_hexes[corner]) < 3)
        self.shore = self._trace_shore()

    def _trace_shore(self) -> tuple[int, ...]:
        """The edges beside the sea, in order round the island."""
        unwalked = mask_of(edge for edge in self.edges if len(self.edge_hexes[edge]) == 1)
        shore, corner = [], 0
        while unwalked:
            bit, corner = next(way for way in self.exits[corner] if way[0] & unwalked)
            shore.append(bit.bit_length() - 1)
            unwalked ^= bit
        return tuple(shore)

    def __reduce__(self) -> str:
        return self.name.upper()

    def __repr__(self) -> str:
        return f"<{self.name} layout>"


STANDARD = Layout("standard", (3, 4, 5, 4, 3))
LARGE = Layout("large", (3, 4, 5, 6, 5, 4, 3))

MIN_SEATS, MAX_SEATS = 2, 6


def layout_for(seats: int) -> Layout:
    return STANDARD if seats <= 4 else LARGE

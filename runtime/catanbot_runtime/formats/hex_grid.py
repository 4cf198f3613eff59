"""Converts between our numbering and the axial or cube coordinates that other engines use."""

from collections.abc import Iterable, Sequence

from catanbot_runtime.arguments import as_int, checked_count
from catanbot_runtime.model.geometry import CORNER_OFFSETS, MAX_SEATS, MIN_SEATS, layout_for
from catanbot_runtime.model.ruleset import DEFAULT_RULES

Axial = tuple[int, int]

# Both run clockwise, as `CORNER_OFFSETS` does. A hex with a flat top is ours, turned a twelfth of a circle clockwise.
_NORTH_FIRST = ("N", "NE", "SE", "S", "SW", "NW")
_NORTH_EAST_FIRST = ("NE", "E", "SE", "SW", "W", "NW")
_FLAT_EDGES = (*_NORTH_FIRST[1:], "N")
_COMPASS = {"NORTH": "N", "EAST": "E", "SOUTH": "S", "WEST": "W", " ": "", "_": "", "-": ""}


class HexGrid:
    """The board for that many seats, in coordinates: axial `(q, r)`, or cube `(q, r, s)` with a sum of 0.

    `q` grows along a row and `r` down the rows. `centre` is the coordinates of the middle hex: hex 9, or hex 14 on the
    large board. A corner or an edge is a hex, on land or at sea, with a direction such as "NE" or "north-east".
    """

    def __init__(
        self, seats: int = DEFAULT_RULES.seats, *, centre: Sequence[int] = (0, 0), flat_top: bool = False
    ) -> None:
        self._layout = layout = layout_for(checked_count("seats", seats, MIN_SEATS, MAX_SEATS))
        self._centre, self._middle = _axial(centre), layout.hex_centres[(len(layout.hexes) - 1) // 2]
        self._corner_directions = _NORTH_EAST_FIRST if flat_top else _NORTH_FIRST
        self._edge_directions = _FLAT_EDGES if flat_top else _NORTH_EAST_FIRST
        self._hexes = {point: index for index, point in enumerate(layout.hex_centres)}
        self._corners = {point: index for index, point in enumerate(layout.corner_points)}

    def hex_index(self, place: Sequence[int]) -> int:
        return _found(self._hexes.get(self._point(place)), f"hex {_axial(place)}")

    def corner_index(self, place: Sequence[int], direction: str) -> int:
        corner = self._ring(place)[_position(direction, self._corner_directions, "corners")]
        return _found(corner, f"the {direction} corner of hex {_axial(place)}")

    def edge_index(self, place: Sequence[int], direction: str) -> int:
        edge = self._sides(place)[_position(direction, self._edge_directions, "edges")]
        return _found(edge, f"the {direction} edge of hex {_axial(place)}")

    def edge_ends(self, edge: int) -> tuple[int, ...]:
        """Its two corners, as a harbour's `corners` lists them."""
        return self._layout.edge_ends[checked_count("an edge", edge, 0, self._layout.edges[-1])]

    def axial(self, index: int) -> Axial:
        """The coordinates of a hex."""
        x, y = self._layout.hex_centres[checked_count("a hex", index, 0, self._layout.hexes[-1])]
        rows = (y - self._middle[1]) // 3
        return self._centre[0] + (x - self._middle[0] - rows) // 2, self._centre[1] + rows

    def cube(self, index: int) -> tuple[int, int, int]:
        q, r = self.axial(index)
        return q, r, -q - r

    def corner_place(self, corner: int) -> tuple[Axial, str]:
        """The first land hex that has this corner, and the corner's direction from it."""
        corner = checked_count("a corner", corner, 0, self._layout.corners[-1])
        place = self.axial(self._layout.corner_hexes[corner][0])
        return place, self._corner_directions[self._ring(place).index(corner)]

    def edge_place(self, edge: int) -> tuple[Axial, str]:
        """The first land hex that has this edge, and the edge's direction from it."""
        edge = checked_count("an edge", edge, 0, self._layout.edges[-1])
        place = self.axial(self._layout.edge_hexes[edge][0])
        return place, self._edge_directions[self._sides(place).index(edge)]

    def _point(self, place: Sequence[int]) -> tuple[int, int]:
        q, r = (each - origin for each, origin in zip(_axial(place), self._centre, strict=True))
        return self._middle[0] + 2 * q + r, self._middle[1] + 3 * r

    def _ring(self, place: Sequence[int]) -> list[int | None]:
        """A hex's corners, clockwise, with None for those at sea."""
        x, y = self._point(place)
        return [self._corners.get((x + across, y + down)) for across, down in CORNER_OFFSETS]

    def _sides(self, place: Sequence[int]) -> list[int | None]:
        ring = self._ring(place)
        return [
            None if first is None or second is None else self._layout.edge_between.get(tuple(sorted((first, second))))
            for first, second in zip(ring, [*ring[1:], ring[0]], strict=True)
        ]


def _axial(place: Sequence[int]) -> Axial:
    match [as_int(each) for each in place] if isinstance(place, Iterable) else None:
        case [int(q), int(r)]:
            return q, r
        case [int(q), int(r), int(s)] if q + r + s == 0:
            return q, r
    raise ValueError(f"a hex is (q, r), or (q, r, s) with a sum of 0, in whole numbers, not {place!r}")


def _position(direction: str, directions: Sequence[str], what: str) -> int:
    short = str(direction).upper()
    for word, letter in _COMPASS.items():
        short = short.replace(word, letter)
    if short not in directions:
        raise ValueError(f"a hex's {what} are {', '.join(directions)}, not {direction!r}")
    return directions.index(short)


def _found(index: int | None, what: str) -> int:
    if index is None:
        raise ValueError(f"{what} is not on the board")
    return index

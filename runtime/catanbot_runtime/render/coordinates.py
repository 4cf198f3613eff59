"""Where each hex, corner and edge of an island lies in the picture. The middle of the island is the origin."""

from math import ceil, sqrt
from statistics import fmean

from catanbot_runtime.model.geometry import CORNER_OFFSETS, Layout
from catanbot_runtime.render.svg import Point

SIDE = 80  # of a hex
_HALF_WIDTH = SIDE * sqrt(3) / 2
_SEA_AROUND = 82

HEX_OUTLINE = tuple(complex(across * _HALF_WIDTH, down * SIDE / 2) for across, down in CORNER_OFFSETS)


class Coordinates:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        middle_row = fmean(down for _, down in layout.hex_centres)

        def placed(across: int, down: int) -> Point:
            return complex(across * _HALF_WIDTH, (down - middle_row) * SIDE / 2)

        self.hexes = tuple(placed(*centre) for centre in layout.hex_centres)
        self.corners = tuple(placed(*point) for point in layout.corner_points)
        self.edges = tuple((self.corners[first] + self.corners[second]) / 2 for first, second in layout.edge_ends)
        self.width = 2 * ceil(max(corner.real for corner in self.corners) + _SEA_AROUND)
        self.height = 2 * ceil(max(corner.imag for corner in self.corners) + _SEA_AROUND)

    def along(self, edge: int) -> Point:
        """A unit step in the edge's direction."""
        return _unit(self.corners[self._layout.edge_ends[edge][1]] - self.edges[edge])

    def offshore(self, corners: tuple[int, ...], distance: float) -> Point:
        """A point out at sea, square to the coast between two corners."""
        edge = self._layout.edge_between[tuple(sorted(corners))]
        [land] = self._layout.edge_hexes[edge]
        return self.edges[edge] + distance * _unit(self.edges[edge] - self.hexes[land])

    def clear_directions(self, corner: int) -> tuple[Point, Point]:
        """Unit steps from a corner that keep clear of its edges: one straight up or down, and one to the right."""
        is_peak = self._layout.corner_points[corner][1] % 3 == 1  # like a hex's top, with an edge rising from it
        down = 1 if is_peak else -1
        return complex(0, down), complex(sqrt(3), -down) / 2


def _unit(step: Point) -> Point:
    return step / abs(step)

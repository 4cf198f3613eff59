"""Labels the hexes, corners and edges with their numbers. Each kind of label has its own shape."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from catanbot_runtime.model.moves import Option, Road, Settlement
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.render import art
from catanbot_runtime.render.coordinates import HEX_OUTLINE, Coordinates
from catanbot_runtime.render.svg import Point, box, circle, group, polygon, text

_LEFT_OF_THE_TOKEN = -38
_CLEAR_OF_A_BUILDING = 22


def labels(view: ViewData, coordinates: Coordinates, marked: Sequence[Option]) -> Iterator[Element]:
    """A corner's label moves aside for a building or a rank. An edge's label is left out under a rank."""
    for hex_, centre in enumerate(coordinates.hexes):
        yield hex_label(hex_, centre + _LEFT_OF_THE_TOKEN)
    for edge, middle in enumerate(coordinates.edges):
        if Road(edge) not in marked:
            yield edge_label(edge, middle)
    for corner in view.corners:
        at = coordinates.corners[corner.index]
        if corner.owner is not None or Settlement(corner.index) in marked:
            at += _CLEAR_OF_A_BUILDING * coordinates.clear_directions(corner.index)[0]
        yield corner_label(corner.index, at)


def hex_label(hex_: int, at: Point) -> Element:
    shape = polygon((0.17 * corner for corner in HEX_OUTLINE), fill=art.TIMBER, stroke=art.TOKEN)
    return group(shape, text(hex_, 12, fill=art.WHITE, font_weight="bold"), at=at, data_label="hex")


def corner_label(corner: int, at: Point) -> Element:
    shape = circle(9, fill=art.INK, stroke=art.WHITE)
    return group(shape, text(corner, 11, fill=art.WHITE, font_weight="bold"), at=at, data_label="corner")


def edge_label(edge: int, at: Point) -> Element:
    shape = box(5 + 6 * max(2, len(str(edge))), 13, rx=3, fill=art.WHITE, stroke=art.FAINT_INK, stroke_width=0.6)
    return group(shape, text(edge, 10.5, fill=art.INK), at=at, data_label="edge")

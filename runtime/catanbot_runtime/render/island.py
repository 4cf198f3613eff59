"""Draws the island and its pieces, bottom layer first."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from catanbot_runtime.model.board import RED_NUMBERS
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.model.view_items import Harbour, Hex, Seat
from catanbot_runtime.render import art
from catanbot_runtime.render.coordinates import HEX_OUTLINE, Coordinates
from catanbot_runtime.render.svg import Point, circle, element, group, line, polygon, text

_ABOVE_THE_TOKEN, _RIGHT_OF_THE_TOKEN = -35j, 40
_HARBOUR_OFFSHORE, _HARBOUR_GAP = 48, 0.4


def island(view: ViewData, coordinates: Coordinates) -> Iterator[Element]:
    yield _shore(coordinates, art.SHALLOWS, 52)
    yield _shore(coordinates, art.SAND, 20)
    yield from (
        _harbour(harbour, _harbour_centre(harbour, view, coordinates), coordinates) for harbour in view.harbours
    )
    yield from (_tile(hex_, coordinates) for hex_ in view.hexes)
    yield group(
        art.robber(), at=coordinates.hexes[view.robber] + _RIGHT_OF_THE_TOKEN, data_piece="robber", data_hex=view.robber
    )
    for seat in view.seats:
        yield from _roads(seat, coordinates)
    for seat in view.seats:
        yield from _buildings(seat, coordinates)


def _shore(coordinates: Coordinates, colour: str, width: int) -> Element:
    outlines = (polygon(centre + corner for corner in HEX_OUTLINE) for centre in coordinates.hexes)
    return element("g", *outlines, fill=colour, stroke=colour, stroke_width=width)


def _tile(hex_: Hex, coordinates: Coordinates) -> Element:
    ground = polygon((0.95 * corner for corner in HEX_OUTLINE), fill=art.TERRAINS[hex_.resource].ground)
    face = (
        (art.symbol(hex_.resource, _ABOVE_THE_TOKEN), *_token(hex_)) if hex_.number else (art.symbol(None, scale=1.6),)
    )
    return group(
        ground, *face, at=coordinates.hexes[hex_.index], data_tile=hex_.resource or "desert", data_hex=hex_.index
    )


def _token(hex_: Hex) -> Iterator[Element]:
    colour = art.RED if hex_.number in RED_NUMBERS else art.INK
    yield circle(19, fill=art.RULE if hex_.robber else art.TOKEN, stroke=art.TIMBER, stroke_opacity=0.5)
    yield text(hex_.number, 19, -3j, fill=colour, font_weight="bold")
    pips = (circle(1.6, complex(4.6 * (pip - (hex_.pips - 1) / 2), 10)) for pip in range(hex_.pips))
    yield element("g", *pips, fill=colour)


def _harbour_centre(harbour: Harbour, view: ViewData, coordinates: Coordinates) -> Point:
    """Straight out to sea, except that two harbours which face each other across a bay move apart."""
    at = coordinates.offshore(harbour.corners, _HARBOUR_OFFSHORE)
    middle = coordinates.offshore(harbour.corners, 0)
    for corner in harbour.corners:
        if len(view.corners[corner].hexes) > 1 and sum(corner in other.corners for other in view.harbours) > 1:
            at += _HARBOUR_GAP * (middle - coordinates.corners[corner])
    return at


def _harbour(harbour: Harbour, at: Point, coordinates: Coordinates) -> Element:
    piers = (line(0, coordinates.corners[corner] - at, stroke=art.TIMBER, stroke_width=6) for corner in harbour.corners)
    rate = f"{harbour.ratio}:1"
    if harbour.resource is None:
        rim, sign = art.TIMBER, [text(rate, 15, fill=art.INK, font_weight="bold")]
    else:
        rim = art.TERRAINS[harbour.resource].ground
        sign = [art.symbol(harbour.resource, -7j, 0.75), text(rate, 12, 11j, fill=art.INK, font_weight="bold")]
    quay = circle(22, fill=art.TOKEN, stroke=rim, stroke_width=3.5)
    return group(*piers, quay, *sign, at=at, data_harbour=harbour.index, data_resource=harbour.resource or "any")


def _roads(seat: Seat, coordinates: Coordinates) -> Iterator[Element]:
    for edge in seat.roads:
        road = art.road(seat.index, coordinates.along(edge))
        yield group(road, at=coordinates.edges[edge], data_piece="road", data_edge=edge, data_seat=seat.index)


def _buildings(seat: Seat, coordinates: Coordinates) -> Iterator[Element]:
    for piece, shape, corners in (("settlement", art.settlement, seat.settlements), ("city", art.city, seat.cities)):
        for corner in corners:
            at = coordinates.corners[corner]
            yield group(shape(seat.index), at=at, data_piece=piece, data_corner=corner, data_seat=seat.index)

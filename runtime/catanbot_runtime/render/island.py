"""Draws the island and its pieces, bottom layer first."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from catanbot_runtime.model.board import RED_NUMBERS
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.model.view_items import Harbour, Hex
from catanbot_runtime.render import art
from catanbot_runtime.render.coordinates import HEX_OUTLINE, Coordinates
from catanbot_runtime.render.svg import Point, circle, element, group, line, polygon, text

_ABOVE_THE_TOKEN, _RIGHT_OF_THE_TOKEN = -35j, 40
_HARBOUR_OFFSHORE, _HARBOUR_GAP = 48, 0.4


class Piece(NamedTuple):
    layer: int  # the robber is lowest, and then the roads
    kind: str
    place: int
    seat: int = 0


def island(view: ViewData, coordinates: Coordinates) -> Iterator[Element]:
    yield from terrain(view, coordinates, view.robber)
    yield from (drawn(piece, coordinates) for piece in pieces(view))


def terrain(view: ViewData, coordinates: Coordinates, blocked: int | None) -> Iterator[Element]:
    yield _shore(coordinates, art.SHALLOWS, 52)
    yield _shore(coordinates, art.SAND, 20)
    yield from (_harbour(harbour, harbour_centre(harbour, view, coordinates), coordinates) for harbour in view.harbours)
    yield from (_tile(hex_, coordinates, hex_.index == blocked) for hex_ in view.hexes)


def pieces(view: ViewData) -> Iterator[Piece]:
    yield Piece(0, "robber", view.robber)
    yield from (Piece(1, "road", edge, seat.index) for seat in view.seats for edge in seat.roads)
    for seat in view.seats:
        yield from (Piece(2, "settlement", corner, seat.index) for corner in seat.settlements)
        yield from (Piece(2, "city", corner, seat.index) for corner in seat.cities)


def drawn(piece: Piece, coordinates: Coordinates) -> Element:
    _, kind, place, seat = piece
    if kind == "robber":
        return group(art.robber(), at=coordinates.hexes[place] + _RIGHT_OF_THE_TOKEN, data_piece=kind, data_hex=place)
    if kind == "road":
        road = art.road(seat, coordinates.along(place))
        return group(road, at=coordinates.edges[place], data_piece=kind, data_edge=place, data_seat=seat)
    building = art.city(seat) if kind == "city" else art.settlement(seat)
    return group(building, at=coordinates.corners[place], data_piece=kind, data_corner=place, data_seat=seat)


def _shore(coordinates: Coordinates, colour: str, width: int) -> Element:
    outlines = (polygon(centre + corner for corner in HEX_OUTLINE) for centre in coordinates.hexes)
    return element("g", *outlines, fill=colour, stroke=colour, stroke_width=width)


def _tile(hex_: Hex, coordinates: Coordinates, is_blocked: bool) -> Element:
    ground = polygon((0.95 * corner for corner in HEX_OUTLINE), fill=art.TERRAINS[hex_.resource].ground)
    face = (
        (art.symbol(hex_.resource, _ABOVE_THE_TOKEN), element("g", *_token(hex_, is_blocked), data_token=""))
        if hex_.number
        else (art.symbol(None, scale=1.6),)
    )
    return group(
        ground, *face, at=coordinates.hexes[hex_.index], data_tile=hex_.resource or "desert", data_hex=hex_.index
    )


def _token(hex_: Hex, is_blocked: bool) -> Iterator[Element]:
    colour = art.RED if hex_.number in RED_NUMBERS else art.INK
    yield circle(19, fill=art.RULE if is_blocked else art.TOKEN, stroke=art.TIMBER, stroke_opacity=0.5)
    yield text(hex_.number, 19, -3j, fill=colour, font_weight="bold")
    pips = (circle(1.6, complex(4.6 * (pip - (hex_.pips - 1) / 2), 10)) for pip in range(hex_.pips))
    yield element("g", *pips, fill=colour)


def harbour_centre(harbour: Harbour, view: ViewData, coordinates: Coordinates) -> Point:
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
    badge = element("g", quay, *sign, data_quay="")
    return group(*piers, badge, at=at, data_harbour=harbour.index, data_resource=harbour.resource or "any")

"""Colours and shapes, each drawn about the origin. Every colour has a shape too, for colour-blind readers."""

from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from catanbot_runtime.model.cards import Resource
from catanbot_runtime.render.svg import Point, circle, element, group, line, path

INK, FAINT_INK, PAPER, WHITE = "#23272e", "#5f6570", "#faf7f0", "#ffffff"
SEA, SHALLOWS, SAND, TIMBER = "#4f93bd", "#74b0d2", "#f0e2bd", "#7a5632"
TOKEN, RED, GOLD, RANK, RULE = "#fdf8e9", "#c4161c", "#ffd43b", "#c2187a", "#ddd6c6"


class Terrain(NamedTuple):
    ground: str
    symbol_colour: str
    symbol: str  # a path, about 26 across


class SeatStyle(NamedTuple):
    colour: str
    emblem_colour: str
    emblem: str  # a path, about 8 across


_TREE = "M0-13 7-4H3.5L9.5 3H5L11 9H2V13H-2V9H-11L-5 3H-9.5L-3.5-4H-7Z"
_WALL = "M-6-10H6v6H-6ZM-13-3H-.5v6H-13ZM.5-3H13v6H.5ZM-13 4h6v6h-6ZM-6 4H6v6H-6ZM7 4h6v6H7Z"
_FLEECE = "M-9 4a4.5 4.5 0 0 1-1-9a5 5 0 0 1 8-3a5 5 0 0 1 8 2a5.5 5.5 0 0 1 0 10a5 5 0 0 1-7.5 1a5 5 0 0 1-7.5-1Z"
_HEAD_AND_LEGS = "M5-6q5-5 9 3q1 5-3 4q-5-1-6-7ZM-7 6h2.5v6H-7ZM2 6h2.5v6H2Z"
_EAR = (
    "M-.7 13V-5H.7V13ZM0-14q4 5 0 9q-4-4 0-9ZM0-1q0-7 7-7q0 7-7 7ZM0-1q0-7-7-7q0 7 7 7Z"
    "M0 5q1-7 8-6q-1 7-8 6ZM0 5q-1-7-8-6q1 7 8 6ZM0 10q2-6 8-4q-2 6-8 4ZM0 10q-2-6-8-4q2 6 8 4Z"
)
_PEAKS = "M-14 10-4-11 2 1 6-5 14 10Z"
_CACTUS = "M-2.5 13V5H-6q-4 0-4-4V-5h4V1h3.5V-10q2.5-5 5 0V-2H6V-8h4v6q0 4-4 4H2.5V13Z"

TERRAINS: Mapping[Resource | None, Terrain] = {
    "lumber": Terrain("#4c9059", "#1c4a2a", _TREE),
    "brick": Terrain("#d5845a", "#8f3418", _WALL),
    "wool": Terrain("#aed36f", INK, _HEAD_AND_LEGS),
    "grain": Terrain("#f0c755", "#94650d", _EAR),
    "ore": Terrain("#a3aab6", "#49505e", _PEAKS),
    None: Terrain("#dcc795", "#7d8449", _CACTUS),
}

SEAT_STYLES = (
    SeatStyle("#d7263d", WHITE, "M-3.6 0a3.6 3.6 0 0 0 7.2 0a3.6 3.6 0 0 0-7.2 0Z"),  # a dot
    SeatStyle("#1d4ed8", WHITE, "M0-4.4 4.4 3.2H-4.4Z"),  # a triangle
    SeatStyle("#f8f8f8", INK, "M-1.2-4h2.4v2.8H4v2.4H1.2V4H-1.2V1.2H-4v-2.4h2.8Z"),  # a cross
    SeatStyle("#ff9419", INK, "M-3-3H3V3H-3Z"),  # a square
    SeatStyle("#7b2fb5", WHITE, "M0-4.8 1.3-1.6 4.7-1.4 2.1.8 2.9 4.1 0 2.3-2.9 4.1-2.1.8-4.7-1.4-1.3-1.6Z"),  # a star
    SeatStyle("#35d6c8", INK, "M-3.6-3.6H3.6L.8 0 3.6 3.6H-3.6L-.8 0Z"),  # an hourglass
)

_HOUSE = "M0-14 12-3V11H-12V-3Z"
_TOWER_AND_HALL = "M-17 12V-10L-9-19-1-10V-4H17V12Z"
_PAWN = "M-11 17q0-5 5-7q-6-9 2-16a7 7 0 1 1 8 0q8 7 2 16q5 2 5 7Z"


def symbol(resource: Resource | None, at: Point = 0, scale: float = 1) -> Element:
    terrain = TERRAINS[resource]
    fleece = [path(_FLEECE, fill=WHITE, stroke=INK)] if resource == "wool" else []
    return group(*fleece, path(terrain.symbol, fill=terrain.symbol_colour), at=at, scale=scale)


def emblem(seat: int, at: Point = 0, scale: float = 1) -> Element:
    style = SEAT_STYLES[seat]
    return group(path(style.emblem, fill=style.emblem_colour), at=at, scale=scale)


def badge(seat: int, at: Point) -> Element:
    """A seat's emblem on a small disc of its colour."""
    return group(circle(6.5, fill=SEAT_STYLES[seat].colour, stroke=INK), emblem(seat), at=at)


def settlement(seat: int) -> Element:
    return _building(seat, _HOUSE, emblem(seat, 1.5j, 1.4))


def city(seat: int) -> Element:
    return _building(seat, _TOWER_AND_HALL, emblem(seat, 4j, 1.4))


def road(seat: int, along: Point) -> Element:
    """The emblems leave the middle free for the edge's number."""
    ends = -25 * along, 25 * along
    return element(
        "g",
        line(*ends, stroke=INK, stroke_width=14),
        line(*ends, stroke=SEAT_STYLES[seat].colour, stroke_width=11),
        emblem(seat, -17 * along),
        emblem(seat, 17 * along),
    )


def robber() -> Element:
    return path(_PAWN, fill=INK, stroke=WHITE, stroke_width=1.5)


def _building(seat: int, outline: str, sign: Element) -> Element:
    halo = path(outline, fill=WHITE, stroke=WHITE, stroke_width=5)
    return element("g", halo, path(outline, fill=SEAT_STYLES[seat].colour, stroke=INK, stroke_width=1.8), sign)

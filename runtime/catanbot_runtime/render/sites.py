"""Markers on the places where a person may play, for a page to turn into buttons."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from catanbot_runtime.model.moves import City, Option, Road, Robber, Settlement
from catanbot_runtime.render import art
from catanbot_runtime.render.coordinates import SIDE, Coordinates
from catanbot_runtime.render.svg import Point, circle, element, group, line


def markers(coordinates: Coordinates, choices: Sequence[Option]) -> Iterator[Element]:
    """Robberies on one hex share a marker."""
    places: dict[Point, list[int]] = {}
    for index, option in enumerate(choices):
        if (at := place_of(option, coordinates)) is not None:
            places.setdefault(at, []).append(index)
    moves = {choices[first].move for first, *_ in places.values()}
    # A finger is wider than a marker, so each reaches halfway to the nearest that there can be.
    reach = SIDE * (0.8 if moves == {"robber"} else 0.25 if "road" in moves and len(moves) > 1 else 0.43)
    for at, indexes in places.items():
        option = choices[indexes[0]]
        listed = " ".join(map(str, indexes))
        pad = circle(reach, fill=art.WHITE, fill_opacity=0)
        yield group(pad, _marker(option, coordinates), at=at, data_site=option.move, data_choices=listed)


def place_of(option: Option, coordinates: Coordinates) -> Point | None:
    match option:
        case Settlement(corner) | City(corner):
            return coordinates.corners[corner]
        case Road(edge):
            return coordinates.edges[edge]
        case Robber(hex_):
            return coordinates.hexes[hex_]
    return None


def _marker(option: Option, coordinates: Coordinates) -> Element:
    """It has a white rim and a colour that no seat has, unlike any piece. A page may recolour `data-core`."""
    if isinstance(option, Settlement):
        rim, core = circle(9, stroke_width=9), circle(5, stroke_width=11)
    elif isinstance(option, Road):
        ends = -9 * coordinates.along(option.edge), 9 * coordinates.along(option.edge)
        rim, core = line(*ends, stroke_width=17), line(*ends, stroke_width=11)
    else:
        rim, core = circle(25, stroke_width=9), circle(25, stroke_width=5)
    return element("g", rim, element("g", core, stroke=art.RANK, data_core=""), stroke=art.WHITE, fill="none")

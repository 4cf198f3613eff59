"""What a page needs to set a position up and to study it: places to click, and a heat map."""

from collections.abc import Iterator, Mapping
from typing import Literal
from xml.etree.ElementTree import Element

from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.render import art
from catanbot_runtime.render.coordinates import SIDE, Coordinates
from catanbot_runtime.render.island import harbour_centre
from catanbot_runtime.render.svg import Point, circle, element, group, polygon, text

Places = Literal["corner", "edge", "hex", "coast"]

_RAMP = ("#f7f4f9", "#e7e1ef", "#d4b9da", "#c994c7", "#df65b0", "#ce1256", "#7a003c")  # ColorBrewer's PuRd
_DARK_FROM = 5


def targets(view: ViewData, coordinates: Coordinates, places: Places) -> Iterator[Element]:
    """Each has its number as `data-place`. A place on the coast has its two corners."""
    if places == "coast":
        yield from _coast(view, coordinates)
        return
    points = {"corner": coordinates.corners, "edge": coordinates.edges, "hex": coordinates.hexes}[places]
    for place, at in enumerate(points):
        yield _target(str(place), at, circle(SIDE * (0.8 if places == "hex" else 0.43)))


def _coast(view: ViewData, coordinates: Coordinates) -> Iterator[Element]:
    """Wedges, since discs would overlap in a bay. A harbour's badge is wider than its wedge, so those come last."""
    layout = view.position.board_state.board.layout
    badges = {harbour.corners: harbour_centre(harbour, view, coordinates) for harbour in view.harbours}
    for ends in sorted((layout.edge_ends[edge] for edge in layout.shore), key=badges.__contains__):
        first, second = (coordinates.corners[corner] for corner in ends)
        wedge = first, coordinates.offshore(ends, 0.85 * SIDE), second, coordinates.offshore(ends, -SIDE / 4)
        at = (first + second) / 2
        badge = [circle(24, badges[ends] - at)] if ends in badges else []
        yield _target("{} {}".format(*ends), at, polygon(point - at for point in wedge), *badge)


def _target(place: str, at: Point, *shapes: Element) -> Element:
    return group(*shapes, at=at, data_place=place, fill=art.WHITE, fill_opacity=0)


def heat_map(coordinates: Coordinates, values: Mapping[int, float]) -> Iterator[Element]:
    """A disc on each of these corners, which is darker for a higher value."""
    low, high = min(values.values(), default=0), max(values.values(), default=0)
    for corner, value in values.items():
        shade = round((value - low) / (high - low) * (len(_RAMP) - 1)) if high > low else 0
        label = _short(value)
        figure = text(
            label, min(17, 60 / len(label)), fill=art.WHITE if shade >= _DARK_FROM else art.INK, font_weight="bold"
        )
        disc = circle(19, fill=_RAMP[shade], stroke=art.WHITE, stroke_width=2)
        yield group(element("g", disc, figure), at=coordinates.corners[corner], data_heat=corner)


def _short(value: float) -> str:
    return (
        f"{value:z.0f}" if 100 <= abs(value) < 1e5 else f"{value:z.3g}" if 0.1 <= abs(value) < 100 else f"{value:z.2g}"
    )

"""What a page needs to set a position up and to study it: places to click, and a heat map."""

from collections.abc import Iterator, Mapping
from typing import Literal
from xml.etree.ElementTree import Element

from catanbot_runtime.model.geometry import Layout
from catanbot_runtime.render import art
from catanbot_runtime.render.coordinates import SIDE, Coordinates
from catanbot_runtime.render.svg import circle, element, group, text

Places = Literal["corner", "edge", "hex", "coast"]

_RAMP = ("#f7f4f9", "#e7e1ef", "#d4b9da", "#c994c7", "#df65b0", "#ce1256", "#7a003c")  # ColorBrewer's PuRd
_DARK_FROM = 5


def targets(layout: Layout, coordinates: Coordinates, places: Places) -> Iterator[Element]:
    """Each has its number as `data-place`. A place on the coast has its two corners."""
    named: dict[str, complex]
    if places == "coast":
        quays = (layout.edge_ends[edge] for edge in layout.shore)
        named = {"{} {}".format(*corners): coordinates.offshore(corners, SIDE / 2) for corners in quays}
    else:
        points = {"corner": coordinates.corners, "edge": coordinates.edges, "hex": coordinates.hexes}[places]
        named = {str(place): at for place, at in enumerate(points)}
    for place, at in named.items():
        pad = circle(SIDE * (0.8 if places == "hex" else 0.43), fill=art.WHITE, fill_opacity=0)
        yield group(pad, at=at, data_place=place)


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

"""Draws a view as SVG.

The SVG has no ids, style sheets, scripts or links, so any number can share a page, under any content security policy.
Elements carry their meaning in `data-` attributes, such as `data-piece="road" data-edge="7" data-seat="2"`.
"""

from collections.abc import Iterable, Mapping, Sequence
from xml.etree.ElementTree import Element, indent, tostring

from catanbot_runtime.model.cards import Resource
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.render import art, island, labels, panel, ranks, setup, sites
from catanbot_runtime.render.coordinates import Coordinates
from catanbot_runtime.render.svg import Attribute, box, element, group


def draw(view: ViewData, *, numbers: bool = False, ranked: Sequence[Option] = ()) -> str:
    """The board and the seats as SVG. `numbers` labels every hex, corner and edge.

    `ranked` is options, best first. The first ten are listed, and marked on the board if they have a place there.
    """
    coordinates = Coordinates(view.position.board_state.board.layout)
    marked = ranked[: ranks.MOST_MARKED]
    side, side_height = panel.panel(view, numbers=numbers, ranked=ranked)
    width, height = coordinates.width + panel.WIDTH, max(coordinates.height, side_height)
    board = group(
        *island.island(view, coordinates),
        *(labels.labels(view, coordinates, marked) if numbers else ()),
        *ranks.marks(coordinates, marked),
        at=complex(coordinates.width, height) / 2,
    )
    description = f"A Catan board as seat {view.seat} sees it. {panel.headline(view)}."
    paper, sea = (
        element("rect", width=width, height=height, fill=art.PAPER),
        element("rect", width=coordinates.width, height=height, fill=art.SEA),
    )
    return _svg(width, height, paper, sea, board, group(side, at=coordinates.width), role="img", aria_label=description)


def draw_board(view: ViewData, *, ranked: Sequence[Option] = (), choices: Sequence[Option] = ()) -> str:
    """The board alone, which is the same from every seat, for a page that shows the rest itself.

    Each place where one of `choices` is played gets a marker, whose `data-choices` lists their indexes.
    """
    coordinates = Coordinates(view.position.board_state.board.layout)
    marks = *ranks.marks(coordinates, ranked[: ranks.MOST_MARKED]), *sites.markers(coordinates, choices)
    return _board_alone(coordinates, *island.island(view, coordinates), *marks, role="group")


def draw_setup(
    empty: ViewData, pieces: Iterable[island.Piece], heat: Mapping[int, float], places: setup.Places | None
) -> str:
    """The board of a view with other pieces, which need not obey the rules, and with values on some corners."""
    coordinates = Coordinates(empty.position.board_state.board.layout)
    return _board_alone(
        coordinates,
        *island.terrain(empty, coordinates, None),
        *(island.drawn(piece, coordinates) for piece in sorted(pieces)),
        *setup.heat_map(coordinates, heat),
        *(setup.targets(empty, coordinates, places) if places else ()),
        role="group",
    )


def draw_history(views: Sequence[ViewData]) -> str:
    """The last view's board, which also holds the earlier views' pieces, hidden.

    A piece's `data-first` and `data-last` are the indexes of the views that it stands from and to.
    """
    coordinates, spans = Coordinates(views[0].position.board_state.board.layout), dict[tuple[island.Piece, int], int]()
    since: dict[island.Piece, int] = {}
    for index, view in enumerate(views):
        since = {piece: since.get(piece, index) for piece in island.pieces(view)}
        spans.update(dict.fromkeys(since.items(), index))
    pieces = (
        element(
            "g",
            island.drawn(piece, coordinates),
            data_first=first,
            data_last=last,
            display="inline" if last == len(views) - 1 else "none",
        )
        for (piece, first), last in sorted(spans.items())
    )
    return _board_alone(coordinates, *island.terrain(views[0], coordinates, None), *pieces, role="img")


def draw_seat(seat: int) -> str:
    """An icon of the seat's settlement."""
    return _svg(32, 32, group(art.settlement(seat), at=16 + 17.5j))


def draw_resource(resource: Resource) -> str:
    ground = box(36, 36, 18 + 18j, rx=7, fill=art.TERRAINS[resource].ground)
    return _svg(36, 36, ground, art.symbol(resource, 18 + 18j))


def _board_alone(coordinates: Coordinates, *layers: Element, role: str) -> str:
    width, height = coordinates.width, coordinates.height
    sea = element("rect", width=width, height=height, fill=art.SEA)
    return _svg(width, height, sea, group(*layers, at=complex(width, height) / 2), role=role, aria_label="The board")


def _svg(width: int, height: int, *contents: Element, **attributes: Attribute) -> str:
    picture = element(
        "svg",
        *contents,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        **attributes,
        font_family="Helvetica, Arial, sans-serif",
        stroke_linejoin="round",
        stroke_linecap="round",
    )
    indent(picture, space="")
    markup: bytes = tostring(picture)  # in ASCII, so that no terminal or pipe can damage it
    return markup.decode()

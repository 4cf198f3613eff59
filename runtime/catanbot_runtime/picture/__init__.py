"""A view as a picture.

The SVG has no ids, style sheets, scripts or links, so any number can share a page, under any content security policy.
What stands for something says so in `data-` attributes, as `data-piece="road" data-edge="7" data-seat="2"`.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import indent, tostring

from catanbot_runtime.moves import Option
from catanbot_runtime.picture import art, island, labels, panel, ranks
from catanbot_runtime.picture.chart import Chart
from catanbot_runtime.picture.svg import element, group
from catanbot_runtime.view import View


def draw(view: View, *, numbers: bool = False, ranked: Sequence[Option] = ()) -> str:
    """The board and the seats as SVG. `numbers` labels every hex, corner and edge.

    `ranked` is options, best first. The first ten are listed, and marked on the board if they have a place there.
    """
    chart = Chart(view.position.tableau.board.layout)
    marked = ranked[: ranks.MOST_MARKED]
    side, side_height = panel.panel(view, numbers=numbers, ranked=ranked)
    width, height = chart.width + panel.WIDTH, max(chart.height, side_height)
    board = group(
        *island.island(view, chart),
        *(labels.labels(view, chart, marked) if numbers else ()),
        *ranks.marks(chart, marked),
        at=complex(chart.width, height) / 2,
    )
    description = f"A Catan board as seat {view.seat} sees it. {panel.headline(view)}."
    picture = element(
        "svg",
        element("rect", width=width, height=height, fill=art.PAPER),
        element("rect", width=chart.width, height=height, fill=art.SEA),
        board,
        group(side, at=chart.width),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        aria_label=description,
        font_family="Helvetica, Arial, sans-serif",
        stroke_linejoin="round",
        stroke_linecap="round",
    )
    indent(picture, space="")
    markup: bytes = tostring(picture)  # in ASCII, so that no terminal or pipe can damage it
    return markup.decode()

"""The panel beside the board: where play stands, the seats, the viewer's cards and the ranked options."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple
from xml.etree.ElementTree import Element

from catanbot_runtime.model.cards import RESOURCES, Resource
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.turn_state import Phase
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.model.view_items import Seat
from catanbot_runtime.render import art, labels, ranks
from catanbot_runtime.render.svg import Point, box, element, group, path, text
from catanbot_runtime.wording import counted

WIDTH = 350
_MARGIN = 20
_INNER = WIDTH - 2 * _MARGIN
_LINE_HEIGHT = 18
_LETTER_WIDTH = 7  # a generous guess, since the reader's font is unknown

_TASKS: Mapping[Phase, str] = {
    "settle": "place a settlement",
    "road": "place a road",
    "turn": "move",
    "build": "build between turns",
    "discard": "discard",
    "robber": "move the robber",
    "answer": "answer the offer",
    "confirm": "close or cancel the trade",
}


class _Row(NamedTuple):
    """A strip of the panel, drawn with the middle of its left side at the origin."""

    height: int
    contents: Sequence[Element] = ()


def panel(view: ViewData, *, numbers: bool, ranked: Sequence[Option]) -> tuple[Element, int]:
    """The panel, and how tall it has come out."""
    rows = [*_status(view), _Row(10), *(_seat(view, seat) for seat in view.seats), *_hand(view)]
    if ranked:
        rows += _ranking(ranked)
    if numbers:
        rows += [_heading("Numbers"), _key()]
    drawn, top = [], _MARGIN
    for row in rows:
        drawn.append(group(*row.contents, at=complex(_MARGIN, top + row.height / 2)))
        top += row.height
    return element("g", *drawn, fill=art.INK, data_panel=""), top + _MARGIN


def headline(view: ViewData) -> str:
    if view.over:
        return "Ended unfinished" if view.winner is None else f"Seat {view.winner} has won"
    return f"Turn {view.turn}: seat {view.current}" if view.turn else "Opening"


def _status(view: ViewData) -> Iterator[_Row]:
    yield _Row(30, [text(headline(view), 21, anchor="start", font_weight="bold")])
    if not view.over:
        rolled = f"Rolled {view.dice}. " if view.rolled and view.dice else ""
        yield from _wrapped(f"{rolled}Seat {view.to_act} to {_TASKS[view.turn_state.phase]}.")
    if view.offer is not None:
        yield from _wrapped(f"Seat {view.current} offers {view.offer.give} for {view.offer.get}.")
    if view.accepted:
        yield from _wrapped(f"Accepted by {', '.join(f'seat {seat}' for seat in view.accepted)}.")
    yield from _wrapped(f"First to {counted(view.target, 'point')}. {counted(view.deck, 'card')} in the deck.")


def _seat(view: ViewData, seat: Seat) -> _Row:
    awards = [
        award for award, held in (("longest road", seat.longest_road), ("largest army", seat.largest_army)) if held
    ]
    height = 72 if awards else 54
    top = complex(0, -height / 2)
    has_turn = seat.index == view.current and not view.over
    name = f"Seat {seat.index}" + (" (own view)" if seat.index == view.seat else "")
    holdings = (
        counted(seat.hand.total, "card"),
        f"{seat.dev.total} dev",
        counted(seat.knights, "knight"),
        f"road {seat.road_length}",
    )
    rim, rim_width = (art.INK, 2) if has_turn else (art.RULE, 1)
    contents = [
        box(_INNER, height - 6, _INNER / 2, rx=8, fill=art.WHITE, stroke=rim, stroke_width=rim_width),
        group(art.settlement(seat.index), at=top + 25 + 28j),
        text(name, 15, top + 48 + 18j, "start", font_weight="bold"),
        text(counted(seat.points, "point"), 15, top + _INNER - 12 + 18j, "end", font_weight="bold"),
        text(" · ".join(holdings), 12.5, top + 48 + 37j, "start", fill=art.FAINT_INK),
        *(_award(award, top + 94 + 98 * place + 55j) for place, award in enumerate(awards)),
    ]
    if has_turn:
        contents.append(path("M-13-7-4 0-13 7Z", data_turn=seat.index))
    return _Row(height, [element("g", *contents, data_summary=seat.index)])


def _award(award: str, at: Point) -> Element:
    return group(box(92, 17, rx=8.5, fill=art.GOLD), text(award, 11.5, font_weight="bold"), at=at)


def _hand(view: ViewData) -> Iterator[_Row]:
    yield _heading(f"Seat {view.seat}'s hand")
    pitch = (_INNER + 6) / len(RESOURCES)
    yield _Row(68, [_card(name, view.hand[name], pitch * (place + 0.5) - 3) for place, name in enumerate(RESOURCES)])
    if view.dev:
        yield _Row(4)
        held = (f"{name}_\N{MULTIPLICATION SIGN}{count}" for name, count in view.dev.items())
        yield from _wrapped(", ".join(held).replace("_", "\N{NO-BREAK SPACE}"))
    if hidden := view.dev.victory_point:
        yield from _wrapped(f"With these it has {counted(view.me.points + hidden, 'point')}.")


def _card(resource: Resource, count: int, at: Point) -> Element:
    """These cards are also the key to the tiles, so each is shown even when the seat holds none."""
    return group(
        box(57, 66, rx=6, fill=art.WHITE, stroke=art.RULE),
        box(51, 32, -14j, rx=4, fill=art.TERRAINS[resource].ground),
        art.symbol(resource, -14j),
        text(count, 15, 12j, font_weight="bold" if count else "normal", fill=art.INK if count else art.FAINT_INK),
        text(resource, 11, 25j, fill=art.FAINT_INK),
        at=at,
        data_card=resource,
    )


def _ranking(ranked: Sequence[Option]) -> Iterator[_Row]:
    yield _heading("Options, best first")
    indent = 30
    for rank, option in enumerate(ranked[: ranks.MOST_MARKED], start=1):
        first, *rest = _wrapped(str(option), indent, art.INK)
        yield _Row(23, [group(ranks.rank_badge(rank), at=11, scale=0.8), *first.contents])
        yield from rest
    if len(ranked) > ranks.MOST_MARKED:
        yield from _wrapped(f"and {len(ranked) - ranks.MOST_MARKED} more", indent)


def _key() -> _Row:
    samples = (("hex", labels.hex_label), ("corner", labels.corner_label), ("edge", labels.edge_label))
    contents = []
    for place, (sort, label) in enumerate(samples):
        contents += [label(0, 11 + 100 * place), text(sort, 13, 30 + 100 * place, "start")]
    return _Row(26, contents)


def _heading(words: str) -> _Row:
    return _Row(36, [text(words, 14, 4j, "start", font_weight="bold")])


def _wrapped(words: str, indent: int = 0, colour: str = art.FAINT_INK) -> Iterator[_Row]:
    for line in wrap(words, (_INNER - indent) // _LETTER_WIDTH):
        yield _Row(_LINE_HEIGHT, [text(line, 13, indent, "start", fill=colour)])

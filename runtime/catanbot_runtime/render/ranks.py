"""The ranks of a bot's options, marked where each would be played."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from catanbot_runtime.model.moves import City, Option, Robber
from catanbot_runtime.render import art
from catanbot_runtime.render.coordinates import Coordinates
from catanbot_runtime.render.sites import place_of
from catanbot_runtime.render.svg import Point, circle, element, group, text

MOST_MARKED = 10

_BESIDE_A_SETTLEMENT = 26
_BELOW_THE_TOKEN = 33j
_APART = 29  # of robberies on one hex, of which there are at most three
_SHOULDER = 10 + 9j


def marks(coordinates: Coordinates, ranked: Sequence[Option]) -> Iterator[Element]:
    for rank, option in enumerate(ranked, start=1):
        if (at := _place(option, coordinates, ranked)) is not None:
            victim = option.victim if isinstance(option, Robber) else None
            robbed = [] if victim is None else [art.badge(victim, _SHOULDER)]
            yield group(rank_badge(rank), *robbed, at=at, data_rank=rank)


def rank_badge(rank: int) -> Element:
    fill, ink = (art.GOLD, art.INK) if rank == 1 else (art.RANK, art.WHITE)
    disc = circle(12, fill=fill, stroke=ink, stroke_width=2)
    return element("g", disc, text(rank, 14, fill=ink, font_weight="bold"))


def _place(option: Option, coordinates: Coordinates, ranked: Sequence[Option]) -> Point | None:
    at = place_of(option, coordinates)
    if at is not None and isinstance(option, City):
        at += _BESIDE_A_SETTLEMENT * coordinates.clear_directions(option.corner)[1]
    elif at is not None and isinstance(option, Robber):
        row = [other for other in ranked if isinstance(other, Robber) and other.hex == option.hex]
        at += _BELOW_THE_TOKEN + _APART * (row.index(option) - (len(row) - 1) / 2)
    return at

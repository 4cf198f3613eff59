"""The JSON form of a board, which views and records share. Any placing of tiles, tokens and harbours is allowed."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from catanbot_runtime.errors import require
from catanbot_runtime.formats.codec import Natural, Schema
from catanbot_runtime.model.board import DICE_TOTALS, Board, make_board
from catanbot_runtime.model.cards import NO_RESOURCE, RESOURCE_INDEX, Resource, resource_name
from catanbot_runtime.model.geometry import LARGE, layout_for
from catanbot_runtime.model.supply import SUPPLIES

MOST_HARBOURS = len(SUPPLIES[LARGE].harbours)  # the bound on a bot's steps counts on this


class HexForm(Schema, frozen=True):
    resource: Resource | None
    number: Natural


class HarbourForm(Schema, frozen=True):
    corners: Annotated[tuple[Natural, ...], Meta(min_length=2, max_length=2)]
    resource: Resource | None


_Harbours = Annotated[tuple[HarbourForm, ...], Meta(max_length=MOST_HARBOURS)]


class BoardForm(Schema, frozen=True):
    layout: Literal["standard", "large"]
    hexes: tuple[HexForm, ...]
    harbours: _Harbours


class PartialBoardForm(Schema, frozen=True):
    hexes: tuple[HexForm, ...]
    harbours: _Harbours
    layout: Literal["standard", "large"] | UnsetType = UNSET


def write_board(board: Board) -> BoardForm:
    return BoardForm(
        "large" if board.layout is LARGE else "standard",
        tuple(map(HexForm, map(resource_name, board.hex_resources), board.hex_numbers)),
        tuple(map(HarbourForm, board.harbour_corners, map(resource_name, board.harbour_resources))),
    )


def read_board(form: BoardForm | PartialBoardForm, seats: int) -> Board:
    layout = layout_for(seats)
    require(form.layout in (layout.name, UNSET), "board.layout", f"{seats} seats play on the {layout.name} board")
    require(
        len(form.hexes) == len(layout.hexes),
        "board.hexes",
        f"the {layout.name} board has {len(layout.hexes)} hexes, not {len(form.hexes)}",
    )
    for index, tile in enumerate(form.hexes):
        field = f"board.hexes[{index}].number"
        if tile.resource is None:
            require(tile.number == 0, field, "a desert, whose resource is null, has number 0")
        else:
            require(tile.number in DICE_TOTALS and tile.number != 7, field, "tokens run from 2 to 12, without 7")
    quays = tuple(tuple(sorted(harbour.corners)) for harbour in form.harbours)
    for index, quay in enumerate(quays):
        field = f"board.harbours[{index}].corners"
        require(layout.edge_between.get(quay) in layout.shore, field, "these are not the ends of an edge on the coast")
        require(quay not in quays[:index], field, "another harbour is already there")
    return make_board(
        layout,
        tuple(_resource_index(tile.resource) for tile in form.hexes),
        tuple(tile.number for tile in form.hexes),
        quays,
        tuple(_resource_index(harbour.resource) for harbour in form.harbours),
    )


def _resource_index(name: Resource | None) -> int:
    return NO_RESOURCE if name is None else RESOURCE_INDEX[name]

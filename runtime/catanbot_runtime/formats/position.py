"""Reads the position from a view's JSON.

It must obey the placement rules and the card counts. It need not come from a real game.
"""

from collections.abc import Sequence

from msgspec import UNSET, UnsetType
from msgspec.structs import astuple

from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.board import read_board
from catanbot_runtime.formats.board_line import read_board_line
from catanbot_runtime.formats.holdings import read_dev_cards, read_resource_cards
from catanbot_runtime.formats.turn import opening_seat, read_counters, read_seat
from catanbot_runtime.formats.view_forms import PartialSeatForm, PartialViewForm, given, packed, require_seat
from catanbot_runtime.model.board import Board
from catanbot_runtime.model.board_state import (
    SHORTEST_LONGEST_ROAD,
    SMALLEST_LARGEST_ARMY,
    BoardState,
    award_holder,
    with_entry,
)
from catanbot_runtime.model.cards import KNIGHT, NO_RESOURCE
from catanbot_runtime.model.geometry import Layout, indices
from catanbot_runtime.model.packing import count_of
from catanbot_runtime.model.position import Position, TurnCounters
from catanbot_runtime.model.ruleset import PRESETS, Ruleset
from catanbot_runtime.rules.validate import opening_error


def read_position(form: PartialViewForm) -> tuple[Position, tuple[int, ...]]:
    """The position, and the packed cards that the JSON says each seat holds."""
    seats = len(form.seats)
    board = read_board_line(form.board, seats) if isinstance(form.board, str) else read_board(form.board, seats)
    for field in ("seat", "current", "to_act", "longest_road", "largest_army"):
        require_seat(getattr(form, field), seats, field)
    seat = read_seat(form)
    counters = read_counters(form, seat)
    board_state = _with_roads(_with_buildings(board, form.seats), form.seats)
    _check_connections(board_state, opening=counters.turn == 0)
    cards = read_resource_cards(form, seat, board_state)
    dev_cards, deck = read_dev_cards(form, seat, board.layout)
    position = Position(
        _read_rules(form, counters),
        seat,
        _with_awards(_with_played(board_state, form.seats), form),
        _read_robber(form, board),
        counters,
        cards.known[seat],
        packed(form.dev),
        with_entry(cards.sizes, seat, 0),
        with_entry(dev_cards, seat, 0),
        cards.bank,
        deck,
    )
    # With all three given, any placing is allowed at turn 0. Otherwise they were worked out for an opening.
    assumed = opening_seat(form) is not None and UNSET in (form.turn, form.current, form.rolled)
    if assumed and (error := opening_error(position)):
        raise FormatError(f"{error}; if the opening is over, give the turn")
    return position, cards.known


def _read_rules(form: PartialViewForm, counters: TurnCounters) -> Ruleset:
    preset = PRESETS[form.rules]
    return Ruleset(
        len(form.seats),
        given(form.target, preset.target),
        max_offers=given(form.max_offers, max(preset.max_offers, counters.offers)),
        max_turns=given(form.max_turns, max(preset.max_turns, counters.turn)),
        discard_limit=given(form.discard_limit, preset.discard_limit),
        friendly_robber=given(form.friendly_robber, preset.friendly_robber),
        balanced_dice=given(form.balanced_dice, preset.balanced_dice),
    )


def _read_robber(form: PartialViewForm, board: Board) -> int:
    if form.robber is UNSET:
        require(NO_RESOURCE in board.hex_resources, "robber", "give its hex, since this board has no desert")
        return board.hex_resources.index(NO_RESOURCE)
    require(form.robber in board.layout.hexes, "robber", f"there is no hex {form.robber} on this board")
    return form.robber


def _with_buildings(board: Board, seats: Sequence[PartialSeatForm]) -> BoardState:
    board_state = BoardState.empty(board, len(seats))
    for seat, form in enumerate(seats):
        for kind, corners in (("settlements", form.settlements), ("cities", form.cities)):
            field = f"seats[{seat}].{kind}"
            for corner in corners:
                require(corner in board.layout.corners, field, f"there is no corner {corner} on this board")
                if near := indices(board_state.occupied & (1 << corner | board.layout.corner_neighbours_mask[corner])):
                    other = _field_of_building(board_state, near[0])
                    where = "is also" if near[0] == corner else f"is next to corner {near[0]}"
                    raise FormatError(f"{field}: corner {corner} {where} in {other}")
                board_state = board_state.with_settlement(seat, corner)
                if kind == "cities":
                    board_state = board_state.with_city(seat, corner)
    return board_state


def _field_of_building(board_state: BoardState, corner: int) -> str:
    kind = "cities" if board_state.all_cities >> corner & 1 else "settlements"
    return f"seats[{board_state.corner_owners[corner]}].{kind}"


def _with_roads(board_state: BoardState, seats: Sequence[PartialSeatForm]) -> BoardState:
    for seat, form in enumerate(seats):
        field = f"seats[{seat}].roads"
        for edge in form.roads:
            require(edge in board_state.board.layout.edges, field, f"there is no edge {edge} on this board")
            owner = board_state.edge_owners[edge]
            require(board_state.empty_edges >> edge & 1, field, f"edge {edge} is also in seats[{owner}].roads")
            board_state = board_state.with_road(seat, edge)
    return board_state


def _check_connections(board_state: BoardState, *, opening: bool) -> None:
    for seat, (buildings, roads) in enumerate(zip(board_state.buildings, board_state.roads, strict=True)):
        if stranded := indices(_stranded(board_state.board.layout, buildings, roads)):
            raise FormatError(f"seats[{seat}].roads: edge {stranded[0]} is not joined to any of the seat's buildings")
        for corner in indices(buildings & ~board_state.road_ends[seat]):
            require(
                opening, _field_of_building(board_state, corner), f"none of the seat's roads ends at corner {corner}"
            )


def _stranded(layout: Layout, buildings: int, roads: int) -> int:
    """The roads that connect to none of `buildings`. A rival's building is no obstacle: it may have come later."""
    reached = list(indices(buildings))
    while reached:
        for edge, far in layout.exits[reached.pop()]:
            if edge & roads:
                roads ^= edge
                reached.append(far)
    return roads


def _with_played(board_state: BoardState, seats: Sequence[PartialSeatForm]) -> BoardState:
    for seat, form in enumerate(seats):
        for card, count in enumerate(astuple(form.played)):
            for _ in range(count):
                board_state = board_state.with_played(seat, card)
    return board_state


def _with_awards(board_state: BoardState, form: PartialViewForm) -> BoardState:
    lengths, armies = board_state.road_lengths, [count_of(played, KNIGHT) for played in board_state.played]
    return board_state.with_awards(
        _read_holder(form.longest_road, "longest_road", "longest chains", list(lengths), SHORTEST_LONGEST_ROAD),
        _read_holder(form.largest_army, "largest_army", "played knights", armies, SMALLEST_LARGEST_ARMY),
    )


def _read_holder(holder: int | UnsetType | None, field: str, what: str, measures: list[int], least: int) -> int | None:
    if holder is UNSET:
        best = max(measures)
        untied = best < least or measures.count(best) == 1
        require(untied, field, f"give the seat that holds it, since the seats' {what} are {measures}, which is a tie")
        return award_holder(None, measures, least)
    named = "nobody" if holder is None else f"seat {holder}"
    require(
        award_holder(holder, measures, least) == holder,
        field,
        f"it cannot be {named}'s when the seats' {what} are {measures} and it needs {least}",
    )
    return holder

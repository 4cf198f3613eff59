"""Copies the Python engine's values into the kernel's structs.

The kernel checks no index. So this module checks every value that the kernel uses as one, or that bounds a recursion.
"""

import ctypes
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any, TypeVar, cast

from catanbot_runtime.model import board_state as python_board_state
from catanbot_runtime.model import geometry, position, ruleset, turn_state, view_data
from catanbot_runtime.model.board import PIPS, Board, incomes
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import mask_of
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.model.packing import GUARDS, KINDS, TOTAL, count_of, covers
from catanbot_runtime.model.supply import ROADS, SUPPLIES
from catanbot_runtime.native import model
from catanbot_runtime.native.memory import CType, Uint128, fields_of, is_array, is_pointer
from catanbot_runtime.native.rules import state
from catanbot_runtime.rules.state import State

S = TypeVar("S")

_LARGEST_COUNT = 2**31 - 1  # a compiled bot's whole numbers go no higher


class Unflattenable(ValueError):
    """A value that the kernel's structs cannot hold."""


def _require(holds: object, what: str) -> None:
    if not holds:
        raise Unflattenable(f"the native engine cannot take {what}")


@cache
def _converter(ctype: CType) -> Callable[[Any], Any]:
    """Gives what ctypes takes for a field of this type."""
    if ctype is Uint128:
        return lambda bits: Uint128.from_buffer_copy(bits.to_bytes(16, "little"))
    if is_pointer(ctype):
        return ctypes.pointer
    if is_array(ctype) and ctype._type_ is Uint128:
        size = ctypes.sizeof(ctype)
        return lambda sets: ctype.from_buffer_copy(
            b"".join([each.to_bytes(16, "little") for each in sets]).ljust(size, b"\0")
        )
    if is_array(ctype) and ctype._type_ is ctypes.c_uint8:
        return lambda items: ctype.from_buffer_copy(bytes(items).ljust(ctypes.sizeof(ctype), b"\0"))  # far faster
    if is_array(ctype) and is_array(ctype._type_):
        return lambda rows: tuple(map(tuple, rows))
    return tuple if is_array(ctype) else lambda value: model.NONE if value is None else value


@cache
def _converters(struct: CType) -> list[tuple[str, Callable[[Any], Any]]]:
    return [(name, _converter(ctype)) for name, ctype in fields_of(struct).items()]


def _filled(struct: type[S], source: object, **given: object) -> S:
    """A struct with the `given` values, and the source's attributes for the other fields."""
    return struct(
        *[
            convert(given[name] if name in given else getattr(source, name))
            for name, convert in _converters(cast(CType, struct))
        ]
    )


@lru_cache(maxsize=16)
def flat_rules(rules: ruleset.Ruleset) -> model.Ruleset:
    _require(max(rules.target, rules.discard_limit) <= _LARGEST_COUNT, "so large a target or discard limit")
    return _filled(model.Ruleset, rules)


@cache
def _flat_layout(layout: geometry.Layout) -> model.Layout:
    return _filled(model.Layout, layout, bank=SUPPLIES[layout].bank, deck=SUPPLIES[layout].deck)


@lru_cache(maxsize=16)
def flat_board(board: Board) -> model.Board:
    _require(set(board.hex_resources + board.harbour_resources) <= {*KINDS, NO_RESOURCE}, "an unknown resource")
    _require(board.harboured_mask <= board.layout.corners_mask, "a harbour off the board")
    return _filled(
        model.Board,
        board,
        layout=_flat_layout(board.layout),
        number_hexes_mask=[mask_of(hex_ for hex_, _, _ in board.payers[total]) for total in range(len(PIPS))],
        harbours_mask=mask_of(board.harbours),
    )


@lru_cache(maxsize=16)
def _flat_board_state(pieces: python_board_state.BoardState) -> model.BoardState:
    layout = pieces.board.layout
    corners = (
        *pieces.buildings,
        *pieces.cities,
        *pieces.road_ends,
        *pieces.vicinity,
        pieces.occupied,
        pieces.open_corners,
    )
    _require(_are_within(corners, layout.corners_mask), "a corner off the board")
    _require(
        _are_within((*pieces.roads, *pieces.reach, pieces.empty_edges), layout.edges_mask), "an edge off the board"
    )
    _require(max(map(int.bit_count, pieces.roads)) <= ROADS, "so many roads")
    _require(max(pieces.corner_owners + pieces.edge_owners) <= NOBODY, "an owner that is no seat")
    _require(
        {pieces.longest_road, pieces.largest_army} <= {None, *range(len(pieces.points))}, "that holder of an award"
    )
    return _filled(
        model.BoardState,
        pieces,
        board=flat_board(pieces.board),
        incomes=incomes(pieces.board, pieces.buildings, pieces.cities),
    )


def _are_within(sets: Iterable[int], whole: int) -> bool:
    return all(0 <= each <= whole for each in sets)


@lru_cache(maxsize=16)
def _flat_counters(counters: position.TurnCounters) -> model.TurnCounters:
    _require(max(counters.turn, counters.offers, *counters.rolls) < _LARGEST_COUNT, "so many turns, offers or rolls")
    return _filled(model.TurnCounters, counters)


@lru_cache(maxsize=16)
def _flat_turn_state(turn: turn_state.TurnState, seats: int, layout: geometry.Layout) -> state.TurnState:
    _require({turn.to_act, *turn.accepted} <= set(range(seats)), "a seat that is not at the table")
    _require(turn.last_settlement is None or turn.last_settlement in layout.corners, "a corner off the board")
    flat = _filled(
        state.TurnState,
        turn,
        phase=state.PHASES.index(turn.phase),
        accepted=mask_of(turn.accepted),
        offer_give=turn.offer.give.packed if turn.offer else 0,
        offer_get=turn.offer.get.packed if turn.offer else 0,
        offers_made=(),
    )
    for first, second, get in filter(None, map(as_listed, turn.offers_made)):
        flat.offers_made[first][second] |= 1 << get
    return flat


def as_listed(offer: Offer) -> tuple[int, int, int] | None:
    """The two resources to give and the one to get, unless it is a free offer that could never be an option."""
    give, get = (
        [kind for kind in KINDS for _ in range(count_of(side.packed, kind))] for side in (offer.give, offer.get)
    )
    return (give[0], (*give, NO_RESOURCE)[1], get[0]) if len(give) in (1, 2) and len(get) == 1 else None


def flat_position(seen: position.Position) -> model.Position:
    seats, layout = range(seen.rules.seats), seen.board_state.board.layout
    _require(seen.seat in seats and seen.counters.current in seats, "a seat that is not at the table")
    _require(seen.robber in layout.hexes, "a robber off the board")
    is_in_supply = not seen.hand & GUARDS and covers(SUPPLIES[layout].bank, seen.hand)
    _require(is_in_supply and 0 <= seen.deck <= SUPPLIES[layout].deck & TOTAL, "more cards than the game has")
    return _filled(
        model.Position,
        seen,
        rules=flat_rules(seen.rules),
        board_state=_flat_board_state(seen.board_state),
        counters=_flat_counters(seen.counters),
        ledger=_filled(model.Ledger, seen.ledger) if seen.ledger else model.Ledger(),
    )


def flat_view(view: view_data.ViewData) -> state.View:
    """Without its options, which the kernel lists."""
    flat, seen = state.View(), view.position
    flat.position = flat_position(seen)
    flat.turn_state = _converter(fields_of(state.View)["turn_state"])(
        _flat_turn_state(view.turn_state, seen.rules.seats, seen.board_state.board.layout)
    )
    flat.new_dev, flat.ply = view.packed_new_dev, view.ply
    flat.ledger = _filled(model.Ledger, view_data.ledger_of(seen, view.packed_known))
    return flat


def flat_state(game: State, chance: state.Chance) -> state.State:
    _require(game.ply < _LARGEST_COUNT, "so many plies")
    return _filled(
        state.State,
        game,
        rules=flat_rules(game.rules),
        chance=chance,
        board_state=_flat_board_state(game.board_state),
        counters=_flat_counters(game.counters),
        turn_state=_flat_turn_state(game.turn_state, game.rules.seats, game.board_state.board.layout),
        sealed_acceptances=mask_of(game.sealed_acceptances),
    )

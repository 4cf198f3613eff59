"""Keeps one copy of each `BoardState` that a seat imagines, so that positions can compare them by address."""

from typing import Annotated

from catanbot_runtime.native.memory import Array, Bits, Ref, Struct, hash_of, new, same
from catanbot_runtime.native.model import BoardState
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.board_state import add_city, add_played, add_road, add_settlement
from catanbot_runtime.native.search import index
from catanbot_runtime.native.search.index import CAPACITY, Index

PLAYED_CARD = len(moves.KINDS)  # beside the three kinds of move that build
_TRANSITIONS = 512


class _Change(Struct):
    before: Ref[BoardState]
    change: int
    generation: int


class _Transition(Struct):
    key: _Change
    after: Ref[BoardState]


class _Pieces(Struct):
    buildings: Bits
    cities: Bits
    roads: Bits
    played: int


class Boards(Struct):
    root: BoardState
    generation: int  # counts the roots
    transitions: Annotated[Array[_Transition], _TRANSITIONS]
    index: Index
    states: Annotated[Array[BoardState], CAPACITY + 2]  # the last one is for building a state that may not be kept


def restart(boards: Boards, root: BoardState) -> None:
    boards.root = root
    boards.generation += 1
    index.empty(boards.index)


def changed(boards: Boards, before: BoardState, seat: int, kind: int, operand: int) -> BoardState:
    key = new(_Change)
    key.before, key.change, key.generation = before, moves.make(kind, operand, seat), boards.generation
    transition = boards.transitions[hash_of(key) & _TRANSITIONS - 1]
    if not same(transition.key, key):
        transition.key, transition.after = key, _interned(boards, before, seat, kind, operand)
    return transition.after


def _interned(boards: Boards, before: BoardState, seat: int, kind: int, operand: int) -> BoardState:
    boards.states[boards.index.count + 1] = before
    after = boards.states[boards.index.count + 1]
    match kind:
        case moves.ROAD:
            add_road(after, seat, operand)
        case moves.SETTLEMENT:
            add_settlement(after, seat, operand)
        case moves.CITY:
            add_city(after, seat, operand)
        case _:
            add_played(after, seat, operand)
    pieces = new(_Pieces)
    pieces.buildings, pieces.cities = after.buildings[seat], after.cities[seat]
    pieces.roads, pieces.played = after.roads[seat], after.played[seat]
    hash_ = hash_of(pieces)
    item = index.latest(boards.index, hash_)
    while item:
        if boards.states[item].roads[seat] == pieces.roads and same(boards.states[item], after):
            return boards.states[item]
        item = boards.index.previous[item]
    return after if index.add(boards.index, hash_) else before

"""A game's state, and the view that the seat to act gets of it."""

from typing import Annotated, get_args

from catanbot_runtime.model.cards import VICTORY_POINT
from catanbot_runtime.model.packing import TOTAL
from catanbot_runtime.model.turn_state import DecisionKind
from catanbot_runtime.native.memory import Array, Byte, Ref, Struct, Word, clear
from catanbot_runtime.native.model import BoardState, ByResource, BySeat, Ledger, Position, Ruleset, TurnCounters
from catanbot_runtime.native.rules.cards import count_of
from catanbot_runtime.native.rules.sha256 import Hash

PHASES = (*get_args(DecisionKind), "over")
SETTLE, ROAD, TURN, BUILD, DISCARD, ROBBER, ANSWER, CONFIRM, OVER = range(len(PHASES))

MOST_OPTIONS = 512  # more than a city, a settlement and a road on every place, with every play and trade


class TurnState(Struct):
    phase: Byte
    to_act: Byte
    winner: Byte
    free_roads: Byte
    last_settlement: Byte
    accepted: Byte  # a set of seats
    discards_left: BySeat[Byte]
    dice_drawn: int
    offer_give: int
    offer_get: int
    offers_made: ByResource[ByResource[Byte]]  # for each two cards to give, the set of resources that were asked for


class Chance(Struct):
    """Each has absorbed the game's seed and its own purpose."""

    dice: Hash
    deck: Hash
    steal: Hash


class State(Struct):
    rules: Ref[Ruleset]
    chance: Chance
    board_state: BoardState
    robber: int
    counters: TurnCounters
    turn_state: TurnState
    hands: BySeat[int]
    devs: BySeat[int]
    new_devs: BySeat[int]
    unknown: BySeat[BySeat[int]]
    bank: int
    deck: int
    ply: int
    steals: int
    sealed_acceptances: int  # a set of seats


class Options(Struct):
    count: int
    moves: Annotated[Array[Word], MOST_OPTIONS]


class View(Struct):
    position: Position
    turn_state: Ref[TurnState]
    new_dev: int
    ply: int
    ledger: Ledger
    options: Options


def points_of(state: State, seat: int) -> int:
    return state.board_state.points[seat] + count_of(state.devs[seat], VICTORY_POINT)


def show_position(state: State, seat: int, view: View) -> None:
    """Fills in all of the view but its ledger and its options."""
    position = view.position
    position.rules, position.board_state, position.counters = state.rules, state.board_state, state.counters
    position.seat, position.hand, position.dev = seat, state.hands[seat], state.devs[seat]
    position.robber, position.bank, position.deck = state.robber, state.bank, state.deck & TOTAL
    for rival in range(state.rules.seats):
        position.rival_cards[rival] = state.hands[rival] & TOTAL
        position.rival_dev_cards[rival] = state.devs[rival] & TOTAL
    position.rival_cards[seat] = position.rival_dev_cards[seat] = 0
    view.turn_state, view.new_dev, view.ply = state.turn_state, state.new_devs[seat], state.ply


def show_ledger(state: State, viewer: int, ledger: Ledger) -> None:
    clear(ledger)
    for seat in range(state.rules.seats):
        if seat != viewer:
            unknown = state.unknown[viewer][seat]
            ledger.known[seat], ledger.shares[seat] = state.hands[seat] - unknown, unknown & TOTAL
            ledger.pool += unknown


def next_turn(counters: TurnCounters, seat: int) -> None:
    counters.turn += 1
    counters.current, counters.rolled, counters.offers, counters.card_played = seat, False, 0, False
    clear(counters.bought)


def count_roll(counters: TurnCounters, total: int) -> None:
    counters.rolled, counters.dice = True, total
    counters.rolls[total - 2] += 1


def next_opening_seat(placed: int, seats: int) -> int:
    """Negative once the opening is over."""
    return placed if placed < seats else 2 * seats - 1 - placed

"""Counts the cards for every seat of a game, as moves show them or hide them."""

from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.model.ledger import forced_cards
from catanbot_runtime.model.packing import EACH_KIND, TOTAL, covers, surplus
from catanbot_runtime.native.model import BySeat
from catanbot_runtime.native.rules.cards import all_of
from catanbot_runtime.native.rules.state import State


def show(state: State, seat: int, cards: int) -> None:
    for viewer in range(state.rules.seats):
        _show_to(state.unknown[viewer], seat, state.hands[seat] - cards)


def show_all(state: State, resource: int) -> None:
    for viewer in range(state.rules.seats):
        unknown = state.unknown[viewer]
        for seat in range(state.rules.seats):
            unknown[seat] -= all_of(unknown[seat], resource)
        _tighten(unknown)


def before_steal(state: State, thief: int, victim: int, card: int) -> None:
    hand = state.hands[victim]
    for viewer in range(state.rules.seats):
        unknown = state.unknown[viewer]
        known = hand - unknown[victim]
        if viewer in (thief, victim):
            _show_to(unknown, victim, hand - card)
        elif known != (hand & TOTAL) * card:
            unknown[victim] = hand - card - surplus(known, EACH_KIND)
            unknown[thief] += card
            _tighten(unknown)


def _show_to(unknown: BySeat[int], seat: int, rest: int) -> None:
    if not covers(rest, unknown[seat]):
        unknown[seat] -= surplus(unknown[seat], rest)
        _tighten(unknown)


def _tighten(unknown: BySeat[int]) -> None:
    pool = 0
    for seat in range(MAX_SEATS):
        pool += unknown[seat]
    for seat in range(MAX_SEATS):
        unknown[seat] -= forced_cards(pool, unknown[seat] & TOTAL)

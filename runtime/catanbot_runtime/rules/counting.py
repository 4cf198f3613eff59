"""Counts the cards for every seat of a game, as moves show them or hide them.

`State.unknown[viewer][seat]` holds the cards of `seat` that `viewer` cannot place. The rest of the hand is known, so a
public gain needs no entry. That part of the hand depends only on what the viewer saw.
"""

from collections.abc import Iterable, Sequence

from catanbot_runtime.model.board_state import with_entry
from catanbot_runtime.model.ledger import forced_cards
from catanbot_runtime.model.packing import EACH_KIND, TOTAL, UNIT, count_of, covers, surplus
from catanbot_runtime.rules.state import State


def uncounted(hands: Sequence[int], viewer: int) -> tuple[int, ...]:
    """For a viewer that sees only the bank and the sizes of the hands."""
    return _tightened(with_entry(tuple(hands), viewer, 0))


def show(state: State, seat: int, cards: int, viewers: Iterable[int] | None = None) -> None:
    """The seat shows that it holds these cards, as it does before it parts with them in public."""
    rest = state.hands[seat] - cards
    for viewer in viewers or range(len(state.hands)):
        unknown = state.unknown[viewer]
        if unknown[seat] and not covers(rest, unknown[seat]):
            placed = surplus(unknown[seat], rest)
            state.unknown[viewer] = _tightened(with_entry(unknown, seat, unknown[seat] - placed))


def show_all(state: State, resource: int) -> None:
    """Every seat shows how many of a resource it holds."""
    for viewer, unknown in enumerate(state.unknown):
        state.unknown[viewer] = _tightened([cards - count_of(cards, resource) * UNIT[resource] for cards in unknown])


def before_steal(state: State, thief: int, victim: int, card: int) -> None:
    """The two seats see the card. For the others, each of the victim's counts may now be one lower."""
    hand = state.hands[victim]
    show(state, victim, card, (thief, victim))
    for viewer, unknown in enumerate(state.unknown):
        known = hand - unknown[victim]
        if viewer not in (thief, victim) and known != (hand & TOTAL) * card:
            changed = list(unknown)
            changed[victim] = hand - card - surplus(known, EACH_KIND)
            changed[thief] += card
            state.unknown[viewer] = _tightened(changed)


def _tightened(unknown: Sequence[int]) -> tuple[int, ...]:
    pool = sum(unknown)
    return tuple([cards and cards - forced_cards(pool, cards & TOTAL) for cards in unknown])

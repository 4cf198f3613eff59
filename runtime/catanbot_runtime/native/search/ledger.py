"""Counted cards in an imagined position."""

from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.model.ledger import forced_cards
from catanbot_runtime.model.packing import TOTAL, surplus
from catanbot_runtime.native.model import Ledger
from catanbot_runtime.native.rules.cards import count_of


def odds(ledger: Ledger, seat: int, resource: int) -> int:
    known, share = ledger.known[seat], ledger.shares[seat]
    if not (known and share):
        return count_of(known or ledger.pool, resource)
    return count_of(known, resource) * (ledger.pool & TOTAL) + count_of(ledger.pool, resource) * share


def lose(ledger: Ledger, seat: int, cards: int) -> None:
    """The seat parts with cards in public. The caller then tightens the ledger."""
    _place(ledger, seat, surplus(cards, ledger.known[seat]))
    ledger.known[seat] -= cards


def tighten(ledger: Ledger) -> None:
    pool = ledger.pool
    for seat in range(MAX_SEATS):
        _place(ledger, seat, forced_cards(pool, ledger.shares[seat]))


def _place(ledger: Ledger, seat: int, cards: int) -> None:
    ledger.known[seat] += cards
    ledger.shares[seat] -= cards & TOTAL
    ledger.pool -= cards

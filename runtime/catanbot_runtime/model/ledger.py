"""Counted cards: what one seat can work out about its rivals' hands."""

from __future__ import annotations

from msgspec import Struct

from catanbot_runtime.model.board_state import with_entry
from catanbot_runtime.model.packing import EACH_KIND, TOTAL, covers, surplus, unpack


def forced_cards(pool: int, share: int) -> int:
    """The cards that a seat with `share` of the pool must hold, because the other seats have no room for them."""
    return surplus(pool, ((pool & TOTAL) - share) * EACH_KIND)


class Ledger(Struct, frozen=True, cache_hash=True, gc=False):
    """Cards are packed. The tuples have an entry for each seat, which is 0 for the seat that does the counting."""

    known: tuple[int, ...]  # the cards that it certainly holds
    shares: tuple[int, ...]  # how many cards it holds beside those
    pool: int  # all of those other cards together

    def could_hold(self, seat: int, cards: int) -> bool:
        missing = surplus(cards, self.known[seat])
        return missing & TOTAL <= self.shares[seat] and covers(self.pool, missing)

    def likely(self, seat: int) -> tuple[float, ...]:
        """The expected number of each resource."""
        share, size = self.shares[seat], self.pool & TOTAL or 1
        pairs = zip(unpack(self.known[seat]), unpack(self.pool), strict=True)
        return tuple([known + pooled * share / size for known, pooled in pairs])

    def odds(self, seat: int) -> tuple[int, ...]:
        """Whole numbers in proportion to `likely`."""
        known, share = self.known[seat], self.shares[seat]
        if not (known and share):
            return unpack(known or self.pool)
        pairs = zip(unpack(known), unpack(self.pool), strict=True)
        return tuple([held * (self.pool & TOTAL) + pooled * share for held, pooled in pairs])

    def with_shown(self, seat: int, cards: int) -> Ledger:
        """After the seat shows cards that it `could_hold`."""
        missing = surplus(cards, self.known[seat])
        return self._with_placed(with_entry((0,) * len(self.known), seat, missing)).tightened() if missing else self

    def with_gained(self, seat: int, cards: int) -> Ledger:
        """After the seat gains cards in public. A count is negative for a loss, of cards that it has shown."""
        return Ledger(with_entry(self.known, seat, self.known[seat] + cards), self.shares, self.pool)

    def with_emptied(self, losses: tuple[int, ...]) -> Ledger:
        """After a monopoly takes these cards from each seat: all that it has of one resource."""
        placed = self._with_placed(tuple(map(surplus, losses, self.known)))
        known = tuple([held - lost for held, lost in zip(placed.known, losses, strict=True)])
        return Ledger(known, placed.shares, placed.pool).tightened()

    def tightened(self) -> Ledger:
        """Gives each seat its forced cards. They were implied already, so placing them forces no more."""
        return self._with_placed(tuple([forced_cards(self.pool, share) for share in self.shares]))

    def _with_placed(self, cards: tuple[int, ...]) -> Ledger:
        return Ledger(
            tuple([known + placed for known, placed in zip(self.known, cards, strict=True)]),
            tuple([share - (placed & TOTAL) for share, placed in zip(self.shares, cards, strict=True)]),
            self.pool - sum(cards),
        )

"""A position: all that a bot's formula can read, as one seat sees it. A search uses it as its transposition key."""

from msgspec import Struct
from msgspec.structs import replace

from catanbot_runtime.model.board import DICE_TOTALS
from catanbot_runtime.model.board_state import BoardState, with_entry
from catanbot_runtime.model.cards import VICTORY_POINT
from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.model.ledger import Ledger
from catanbot_runtime.model.packing import TOTAL, count_of, unpack
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.model.supply import SUPPLIES


class TurnCounters(Struct, frozen=True, cache_hash=True, gc=False):
    """Whose turn it is, the counts of turns and rolls, and what has been done this turn."""

    turn: int = 0
    current: int = 0
    rolled: bool = False
    dice: int = 0
    rolls: tuple[int, ...] = (0,) * len(DICE_TOTALS)
    offers: int = 0
    card_played: bool = False
    bought: tuple[int, ...] = (0,) * MAX_SEATS  # how many development cards, by seat

    def after_roll(self, total: int) -> "TurnCounters":
        rolls = list(self.rolls)
        rolls[total - 2] += 1
        return TurnCounters(
            self.turn, self.current, True, total, tuple(rolls), self.offers, self.card_played, self.bought
        )

    def after_purchase(self, seat: int) -> "TurnCounters":
        return replace(self, bought=with_entry(self.bought, seat, self.bought[seat] + 1))

    def next_turn(self, seat: int) -> "TurnCounters":
        return TurnCounters(self.turn + 1, seat, False, self.dice, self.rolls)


class Position(Struct, frozen=True, cache_hash=True, gc=False):
    """Cards are packed. The `rival_` tuples give each seat's number of cards, with 0 for `seat` itself."""

    rules: Ruleset
    seat: int
    board_state: BoardState
    robber: int
    counters: TurnCounters
    hand: int
    dev: int
    rival_cards: tuple[int, ...]
    rival_dev_cards: tuple[int, ...]
    bank: int
    deck: int  # how many cards
    ledger: Ledger | None = None  # only for a formula that reads it, since it tells more positions apart

    def has_winning_points(self) -> bool:
        return self.board_state.points[self.seat] + count_of(self.dev, VICTORY_POINT) >= self.rules.target

    def unseen_cards(self) -> int:
        """The resource cards that rivals hold between them."""
        return SUPPLIES[self.board_state.board.layout].bank - self.bank - self.hand

    def unseen_dev_cards(self) -> int:
        """The development cards in the deck and in rivals' hands."""
        return SUPPLIES[self.board_state.board.layout].deck - sum(self.board_state.played) - self.dev


def hand_size(position: Position, seat: int) -> int:
    return position.hand & TOTAL if seat == position.seat else position.rival_cards[seat]


def known_cards(position: Position, seat: int) -> int:
    assert position.ledger is not None
    return position.hand if seat == position.seat else position.ledger.known[seat]


def likely_cards(position: Position, seat: int) -> tuple[float, ...]:
    assert position.ledger is not None
    return tuple(map(float, unpack(position.hand))) if seat == position.seat else position.ledger.likely(seat)


def dev_size(position: Position, seat: int) -> int:
    return position.dev & TOTAL if seat == position.seat else position.rival_dev_cards[seat]

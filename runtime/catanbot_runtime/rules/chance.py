"""Where a game's dice, drawn cards and stolen cards come from: a seed, a record, or a caller."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from catanbot_runtime.model.cards import DEV_CARDS, RESOURCE_INDEX
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.packing import TOTAL, count_of, kind_at
from catanbot_runtime.model.turn_state import DICE_DECK, dice_bit, dice_of
from catanbot_runtime.rng import derive_seed


def dice_left(drawn: int) -> tuple[int, ...]:
    return indices(~drawn & (1 << DICE_DECK) - 1)


class ChanceSource(Protocol):
    def roll(self, turn: int, drawn: int) -> tuple[int, int]:
        """`drawn` has a bit for each outcome that is out of the deck of balanced dice."""

    def draw(self, deck: int) -> int:
        """The kind of the top card of a packed deck."""

    def steal(self, hand: int, earlier_steals: int) -> int:
        """The resource taken from a packed hand."""


class SeededChance:
    """Each outcome is a hash of the seed and a counter, so copying a game copies no generator."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def roll(self, turn: int, drawn: int) -> tuple[int, int]:
        outcomes = dice_left(drawn)
        return dice_of(outcomes[derive_seed(self.seed, "dice", turn) % len(outcomes)])

    def draw(self, deck: int) -> int:
        size = deck & TOTAL
        return kind_at(deck, derive_seed(self.seed, "deck", size) % size)

    def steal(self, hand: int, earlier_steals: int) -> int:
        return kind_at(hand, derive_seed(self.seed, "steal", earlier_steals) % (hand & TOTAL))


class ReplayedChance:
    """Repeats a record's dice, draws and steals, each in order.

    It asks `fresh` when they run out, or when the recorded card or roll is not there to take. So a game that departs
    from its record still rolls the record's dice.
    """

    def __init__(self, events: Iterable[Event], first_turn: int, first_deck: int, fresh: ChanceSource) -> None:
        """`first_turn` is that of the record's first roll, and `first_deck` is the packed deck before its moves."""
        self._first_turn, self._first_deck, self._fresh = first_turn, first_deck, fresh
        self._rolls: list[tuple[int, int]] = []
        self._draws: list[int] = []
        self._steals: list[int] = []
        for event in events:
            if isinstance(event.outcome, tuple):
                self._rolls.append(event.outcome)
            elif event.outcome in DEV_CARDS:
                self._draws.append(DEV_CARDS.index(event.outcome))
            elif event.outcome is not None:
                self._steals.append(RESOURCE_INDEX[event.outcome])

    def roll(self, turn: int, drawn: int) -> tuple[int, int]:
        rolled = turn - self._first_turn
        if rolled < len(self._rolls) and not drawn & dice_bit(*self._rolls[rolled]):
            return self._rolls[rolled]
        return self._fresh.roll(turn, drawn)

    def draw(self, deck: int) -> int:
        drawn = (self._first_deck - deck) & TOTAL
        if drawn < len(self._draws) and count_of(deck, self._draws[drawn]):
            return self._draws[drawn]
        return self._fresh.draw(deck)

    def steal(self, hand: int, earlier_steals: int) -> int:
        if earlier_steals < len(self._steals) and count_of(hand, self._steals[earlier_steals]):
            return self._steals[earlier_steals]
        return self._fresh.steal(hand, earlier_steals)


class ChosenChance(NamedTuple):
    """Gives the outcome that a caller has chosen for one move: the two dice, or the kind of a card."""

    dice: tuple[int, int] = (0, 0)
    card: int = 0

    def roll(self, turn: int, drawn: int) -> tuple[int, int]:
        return self.dice

    def draw(self, deck: int) -> int:
        return self.card

    def steal(self, hand: int, earlier_steals: int) -> int:
        return self.card
